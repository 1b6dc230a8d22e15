//! A hotel desk as an MCP server on standard input and output. Only the argument types know of forms.

use std::sync::Mutex;

use gpt_runtime::{Checked, Form};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServiceExt, tool, tool_router};

/// `schemars` and `deserialize` stand in for the two derives, so rmcp publishes the form and enforces it.
#[derive(Form)]
#[form(root, auto, schemars, deserialize, validate = fits_the_room)]
struct Booking {
    #[schemars(description = "Who the room is for.", length(min = 1, max = 40))]
    guest: String,
    #[form(range = 1..=14)]
    nights: u8,
    #[serde(default)]
    room: Room,
    /// The names of the others who stay.
    companions: Option<Vec<String>>,
}

#[derive(Form, Clone, Copy, Debug, Default)]
#[serde(rename_all = "lowercase")]
enum Room {
    #[default]
    Single = 1,
    Double = 2,
    Family = 5,
}

/// What no schema can say. It runs only on arguments that fit the form.
fn fits_the_room(booking: &Booking) -> Result<(), String> {
    let (people, beds) = (
        1 + booking.companions.iter().flatten().count(),
        booking.room as usize,
    );
    if people > beds {
        return Err(format!("{people} people do not fit a room for {beds}"));
    }
    Ok(())
}

/// A type that is used elsewhere too keeps its derives. The tool takes it as `Checked<Search>`.
#[derive(serde::Deserialize, schemars::JsonSchema, Form)]
#[form(root, auto)]
struct Search {
    /// Part of a guest's name.
    guest: Option<String>,
    #[schemars(range(min = 1, max = 50))]
    limit: Option<usize>,
}

#[derive(Default)]
struct Desk {
    bookings: Mutex<Vec<Booking>>,
}

#[tool_router(server_handler)]
impl Desk {
    #[tool(description = "Books a room.")]
    fn book(&self, Parameters(booking): Parameters<Booking>) -> String {
        let mut bookings = self.bookings.lock().expect("no handler panics");
        bookings.push(booking);
        format!("Booked as number {}.", bookings.len())
    }

    #[tool(description = "Lists bookings, oldest first.")]
    fn search(&self, Parameters(Checked(search)): Parameters<Checked<Search>>) -> String {
        let bookings = self.bookings.lock().expect("no handler panics");
        let found = bookings.iter().filter(|it| {
            search
                .guest
                .as_ref()
                .is_none_or(|part| it.guest.contains(part))
        });
        let lines = found.map(|it| format!("{}: {:?}, {} nights\n", it.guest, it.room, it.nights));
        lines.take(search.limit.unwrap_or(10)).collect()
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Desk::default()
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
