// Mistakes that span types, and so show at the root.
use gpt_runtime::Form;

#[derive(Form)]
#[form(root)]
struct Post {
    reply: Option<Box<Reply>>,
}

#[derive(Form)]
struct Reply {
    post: Post,
}

#[derive(Form)]
#[form(root, depth = 3)]
struct Endless {
    next: Box<Endless>,
}

#[derive(Form)]
struct Point {
    id: u8,
}

#[derive(Form)]
#[form(root)]
struct FlattenedClash {
    id: u8,
    #[serde(flatten)]
    point: Point,
}

#[derive(Form)]
#[form(root)]
#[serde(tag = "id")]
enum TagClash {
    Move(Point),
}

#[derive(Form)]
struct Narrow(#[form(range = 0.0..=1e-50, exclusive_min)] f32);

#[derive(Form)]
#[form(root, depth = 100)]
struct Ping(Option<Box<Ping>>, Option<Box<Pong>>);

#[derive(Form)]
#[form(depth = 100)]
struct Pong(Option<Box<Ping>>, Option<Box<Pong>>);

#[derive(Form)]
#[form(root, depth = 1000)]
struct Large {
    next: Option<Box<Large>>,
    addresses: (std::net::IpAddr, std::net::IpAddr, std::net::IpAddr),
}

fn main() {}
