use gpt_form::format::Format;
use regex_automata::meta::Regex;
use serde_json::json;

const SEEDS: [&str; 22] = [
    "2024-02-29",
    "1900-02-28T23:59:59.5-08:00",
    "0000-12-31t00:00:00z",
    "23:59:50+00:00",
    "P1Y2M3DT4H5M6S",
    "P4W",
    "PT1M",
    "a.b+c@ab-c.example",
    "xn-a.b1",
    "192.0.2.255",
    "1:2:3:4:5:6:7:8",
    "::ffff:10.0.2.1",
    "1::a:0",
    "http://u:p@[1::2]:80/a%20b/?q=/#f?",
    "a://[v1.x]",
    "urn:a:b",
    "../é;x?\u{E000}",
    "//h/",
    "/a~0/~1",
    "10/a",
    "/a{+b,c:12}{d*}",
    "67e55044-10b1-426f-9247-bb680e5fe0c8",
];

/// What is published must admit just what is enforced.
#[test]
fn patterns_agree_with_an_independent_validator() {
    let rounds = std::env::var("GPT_FORMAT_ROUNDS").map_or(300, |it| it.parse().unwrap());
    let alphabet: Vec<char> = "0123469afvxzTZPYMDWHS:-./@[]%#?+~{},*_\\ \n\"é\u{E000}\u{FFFF}"
        .chars()
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for format in Format::all() {
        let name = format.name();
        let form =
            json!({"format": name, "pattern": format.published_pattern().unwrap_or_default()});
        let oracle = jsonschema::options()
            .should_validate_formats(true)
            .build(&form)
            .unwrap();
        let regex = Regex::new(&format.pattern()).unwrap();
        let enforces = |text: &str| {
            regex.is_match(text) && format.max_len().is_none_or(|max| text.len() as u64 <= max)
        };
        let seeds: Vec<_> = SEEDS.iter().filter(|it| enforces(it)).collect();
        assert!(!seeds.is_empty(), "{name}");
        for seed in seeds.iter().cycle().take(rounds) {
            let mut text: Vec<char> = seed.chars().collect();
            for _ in 0..rng.u8(1..4) {
                let at = rng.usize(..=text.len());
                let end = text.len().min(at + rng.usize(..3));
                let count = if rng.u8(..20) == 0 {
                    rng.usize(25..66)
                } else {
                    rng.usize(..3)
                };
                text.splice(at..end, vec![alphabet[rng.usize(..alphabet.len())]; count]);
            }
            let text = String::from_iter(text);
            let enforced = enforces(&text);
            assert_eq!(enforced, oracle.is_valid(&json!(text)), "{name}: {text:?}");
        }
    }
}
