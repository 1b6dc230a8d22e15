use std::io::Write;
use std::process::{Command, Stdio};

use gpt_form::pattern::{lengths, translate};
use regex_automata::meta::Regex;
use serde_json::json;

/// A pattern, strings that it matches, and strings that it does not.
const CASES: [(&str, &[&str], &[&str]); 15] = [
    ("^(?s:.(?-s:.)(.)).$", &["\na\ra"], &["a\naa", "aaa\n"]),
    ("^[^]$", &["\n", "😀"], &["", "ab"]),
    ("a[]|b", &["b"], &["a", "a]"]),
    (r"^\ud83d\ude00$", &["😀"], &["😁"]),
    (r"^\ud83d\ude00{2}$", &["😀😀"], &["😀"]),
    (r"^[\ud83d\ude00-\ud83d\ude02]$", &["😁"], &["😃"]),
    (r"[^\uD800-\uDFFF]", &["a", "😀"], &[""]),
    (r"[\uD800-\uDBFF]|\uDC00|\u{D800}", &[], &["a", "😀"]),
    (r"^[a-\uD900]$", &["\u{D7FF}"], &["\u{E000}"]),
    (r"^[\uD900-\uFFFF]$", &["\u{E000}"], &["\u{D7FF}"]),
    (r"^\<a\>$", &["<a>"], &["a"]),
    (r"^[\<\€]\€$", &["<€", "€€"], &[r"\€"]),
    (r"^caf\b", &["café"], &["cafe"]),
    (r"^[a&&b~~[^]+$", &["&~[^"], &["c"]),
    (r"^[\x2B--][\b]$", &[",\u{8}"], &[".\u{8}", ",b"]),
];

fn matcher(pattern: &str) -> Regex {
    let translated = translate(pattern).unwrap_or_else(|why| panic!("{pattern}: {why}"));
    Regex::new(&translated).unwrap()
}

#[test]
fn spellings_that_rust_reads_differently_keep_their_meaning() {
    for (pattern, matching, others) in CASES {
        let regex = matcher(pattern);
        assert!(matching.iter().all(|it| regex.is_match(it)), "{pattern}");
        assert!(!others.iter().any(|it| regex.is_match(it)), "{pattern}");
    }
}

#[test]
fn a_refusal_says_why() {
    for (pattern, reason) in [
        ("(?!a)b", "needs backtracking"),
        (r"(a)\1", "needs backtracking"),
        (r"(?<n>a)\k<n>", "needs backtracking"),
        (r"\Aa\z", "only other engines know"),
        ("(?m:^a)", "only other engines know"),
        ("(a", "unclosed group"),
        ("(a{1000}){1000}", "too large"),
    ] {
        let message = translate(pattern).unwrap_err();
        assert!(message.contains(reason), "{pattern}: {message}");
    }
}

#[test]
fn lengths_count_code_points_and_only_anchors_bound_them() {
    assert_eq!(lengths("^(é|.{3})x?$"), (1, 4));
    assert_eq!(lengths(r"^\ud83d\ude00$"), (1, 1));
    assert_eq!(lengths("^aa$|bbb"), (2, u64::MAX));
    assert_eq!(lengths("^a+$"), (1, u64::MAX));
}

#[test]
#[ignore = "needs Node.js; dev/scripts/live/patterns.sh runs it"]
fn random_patterns_mean_what_they_do_in_node() {
    const PIECES: &str = r"a b é 😀 - - & ~ < ^ $ . | * + ? {2} {1,2} ( (?: (?<n> ) ) [ [ [^ ] ] ] \b \B
        \d \D \w \W \s \S \n \v \0 \cJ \x2D \u00e9 \u{1F600} \ud83d \ude00 \ud83d\ude00 \uD7FF \uE000
        \p{L} \P{Lu} \- \] \[ \\ \/ \^ \.";
    const SCRIPT: &str = "const [patterns, texts] = JSON.parse(require('fs').readFileSync(0));
        console.log(JSON.stringify(patterns.map(pattern => {
            let regex;
            try { regex = new RegExp(pattern, 'uy'); } catch { return null; }
            // V8 would also try from the middle of a surrogate pair, which the standard does not.
            const starts = text => [...text].reduce((all, c) => [...all, all.at(-1) + c.length], [0]);
            return texts.map(text => starts(text).some(at => (regex.lastIndex = at, regex.test(text))));
        })))";
    let mut rng = fastrand::Rng::with_seed(1);
    let mut strings = |pieces: Vec<&str>, count, most| -> Vec<String> {
        let string = |_| {
            String::from_iter((0..rng.usize(..most)).map(|_| pieces[rng.usize(..pieces.len())]))
        };
        (0..count).map(string).collect()
    };
    let patterns = strings(PIECES.split_whitespace().collect(), 20_000, 9);
    let letters = "abAé😀-&~<^.,[]\\/1_ \n\r\0\u{8}\u{2028}\u{85}\u{FEFF}\u{D7FF}\u{E000}";
    let texts = strings(letters.split_inclusive(|_| true).collect(), 150, 4);

    let mut node = Command::new("node");
    let node = node
        .args(["-e", SCRIPT])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut node = node.spawn().expect("Node.js is installed");
    write!(node.stdin.take().unwrap(), "{}", json!([patterns, texts])).unwrap();
    let output = node.wait_with_output().unwrap().stdout;
    let verdicts: Vec<Option<Vec<bool>>> = serde_json::from_slice(&output).unwrap();

    assert!(verdicts.iter().flatten().count() > 4000);
    for (pattern, verdicts) in patterns.iter().zip(verdicts) {
        let Some(verdicts) = verdicts else { continue };
        let regex = matcher(pattern);
        for (text, verdict) in texts.iter().zip(verdicts) {
            assert_eq!(regex.is_match(text), verdict, "{pattern} on {text:?}");
        }
    }
}
