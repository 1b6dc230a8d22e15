// Ranges, numbers and patterns that make no sense whatever the type.
use gpt_runtime::Form;

#[derive(Form)]
struct Ranges(
    #[form(len = 40)] String,
    #[form(len = 1..)] String,
    #[form(len = 5..=1)] String,
    #[form(len = ..0)] String,
    #[form(len = -1..=1)] String,
    #[form(len = 0.5..=1.5)] String,
    #[form(len = ..="9")] String,
    #[form(range = 0.0..1.0)] f64,
    #[form(range = 0.0..=1e999)] f64,
    #[form(range = ..=340282366920938463463374607431768211456)] u128,
    #[form(multiple_of = 0)] u8,
);

#[derive(Form)]
#[form(depth = 0)]
enum Values {
    #[form(value = [1])]
    List,
}

#[derive(Form)]
struct Patterns(
    #[form(len = ..=9, pattern = "[a-")] String,
    #[form(len = ..=9, pattern = "(?P<name>a)")] String,
    #[form(len = ..=9, pattern = "^(?!admin)")] String,
    #[form(len = ..=9, pattern = r"(a)\1")] String,
    #[form(len = ..=9, pattern = "((a{999}){999}){999}")] String,
);

fn main() {}
