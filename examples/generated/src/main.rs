//! Prints the form of an order, or judges the order that is its argument.

use generated::Order;
use gpt_runtime::Root;

fn main() -> std::process::ExitCode {
    match std::env::args().nth(1).map(|body| Order::decode(&body)) {
        None => println!("{}", Order::SCHEMA),
        Some(Ok(order)) => println!("{order:#?}"),
        Some(Err(rejection)) => {
            eprintln!("{rejection}");
            return std::process::ExitCode::FAILURE;
        }
    }
    std::process::ExitCode::SUCCESS
}
