//! Guides many texts for every root of the suite: `guided RUNS [VOCABULARY]`.
//!
//! The vocabulary is a JSON list of each token's bytes. Without one, each byte is a token.

use conformance::guided::Tokens;
use conformance::zoo;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let runs: usize = args
        .next()
        .ok_or("usage: guided RUNS [VOCABULARY]")?
        .parse()?;
    let tokens = match args.next() {
        Some(path) => Tokens::new(serde_json::from_slice(&std::fs::read(path)?)?),
        None => Tokens::bytes(),
    };
    let subjects = zoo::subjects();
    let (each, mut written, mut offered) =
        (runs.div_ceil(subjects.len()).next_multiple_of(2), 0, 0);
    for &subject in &subjects {
        written += tokens.end_validly(subject, 1, each);
        offered += tokens.refuse_nothing_good(subject, 1, each.div_ceil(20));
    }
    let (roots, texts) = (subjects.len(), each * subjects.len());
    println!(
        "{roots} roots: {texts} valid texts of {written} tokens; {offered} valid bodies allowed"
    );
    Ok(())
}
