//! The ways of writing a pattern that some consumer lacks.

/// A way of writing something in a pattern. Literals, plain groups and classes, `|` and greedy
/// quantifiers are not listed: whatever takes patterns takes those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Unanchored,
    InnerAnchor,
    Dot,
    /// Something that matches a character which JSON must escape.
    Escapable,
    EmptyClass,
    Shorthand,
    Whitespace,
    NegatedShorthand,
    Property,
    WordBoundary,
    LookAround,
    BackReference,
    NonCapturing,
    NamedOrFlagged,
    Lazy,
    HexEscape,
    RareEscape,
    ControlEscape,
    NeedlessEscape,
    BareBracket,
    RepeatedEscape,
    RepeatedHexEscape,
    RepeatedWideCharacter,
    RepeatedSpecialGroup,
    EmptyLoop,
}

use Syntax::*;

impl Syntax {
    /// Each, with the words that a finding has for it.
    #[rustfmt::skip] // One to a line.
    pub const ALL: &[(Self, &str)] = &[
        (Unanchored, "a pattern that is not anchored"),
        (InnerAnchor, "a pattern that is not one choice between `^` and `$`"),
        (Dot, "`.` in a pattern"),
        (Escapable, "a pattern that matches a quote, a backslash or a control character"),
        (EmptyClass, "`[]` or `[^]` in a pattern"),
        (Shorthand, r"`\d` or `\w` in a pattern"),
        (Whitespace, r"`\s` in a pattern"),
        (NegatedShorthand, r"`\D`, `\W` or `\S` in a pattern"),
        (Property, r"`\p{..}` in a pattern"),
        (WordBoundary, r"`\b` or `\B` in a pattern"),
        (LookAround, "look-around in a pattern"),
        (BackReference, "a back-reference in a pattern"),
        (NonCapturing, "`(?:` in a pattern"),
        (NamedOrFlagged, "a group with a name or flags in a pattern"),
        (Lazy, "a lazy quantifier in a pattern"),
        (HexEscape, r"an escape such as `\x41` in a pattern"),
        (RareEscape, r"`\f`, `\v` or `\u{..}` in a pattern"),
        (ControlEscape, r"an escape such as `\0`, `\cA` or `\ud83d` in a pattern"),
        (NeedlessEscape, r"a needless escape in a pattern, such as `\/` or `[\.]`"),
        (BareBracket, "a bracket or brace with no partner in a pattern"),
        (RepeatedEscape, r"a quantifier on an escape that ends a word, as in `a\.?`"),
        (RepeatedHexEscape, r"a quantifier on an escape such as `\x41`"),
        (RepeatedWideCharacter, "a quantifier on a character outside ASCII"),
        (RepeatedSpecialGroup, "a quantifier on a group with a name or flags"),
        (EmptyLoop, "a pattern that repeats what may be empty, as in `(a*)*`"),
    ];
}
