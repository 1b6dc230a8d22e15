//! The marks that models put around their reasoning.

/// One way to mark reasoning. Letter case does not count.
pub(super) struct Marks {
    /// Empty if only the end is marked.
    pub open: &'static str,
    pub close: &'static str,
    /// Whether `close` counts with no `open` before it, as when a chat template writes that into the prompt.
    pub closes_alone: bool,
}

const fn marks(open: &'static str, close: &'static str) -> Marks {
    Marks {
        open,
        close,
        closes_alone: true,
    }
}

pub(super) const REASONING: &[Marks] = &[
    marks("<think>", "</think>"),
    marks("<thinking>", "</thinking>"),
    marks("<thought>", "</thought>"),
    marks("<thoughts>", "</thoughts>"),
    marks("<reasoning>", "</reasoning>"),
    marks("<reflection>", "</reflection>"),
    marks("<analysis>", "</analysis>"),
    marks("<scratchpad>", "</scratchpad>"),
    marks("<seed:think>", "</seed:think>"),
    marks("<mm:think>", "</mm:think>"),
    marks("[THINK]", "[/THINK]"),
    marks("◁think▷", "◁/think▷"),
    marks("<|channel>thought", "<channel|>"),
    marks("<|begin_of_thought|>", "<|end_of_thought|>"),
    marks("<|START_THINKING|>", "<|END_THINKING|>"),
    // Harmony. Other models end their whole turn with `<|end|>`.
    Marks {
        closes_alone: false,
        ..marks("<|channel|>analysis", "<|end|>")
    },
    marks("", "<|channel|>final"),
    // The same, from a server that leaves special tokens out.
    marks("", "assistantfinal"),
];

/// Whether `text` begins with `mark`, or `None` if that depends on what has yet to arrive.
pub(super) fn begins(text: &[u8], mark: &str, ended: bool) -> Option<bool> {
    let shared = text.len().min(mark.len());
    let agrees = shared > 0 && text[..shared].eq_ignore_ascii_case(&mark.as_bytes()[..shared]);
    match agrees && shared < mark.len() {
        true => ended.then_some(false),
        false => Some(agrees),
    }
}
