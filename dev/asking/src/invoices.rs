//! Documents whose answer is known: whole invoices, invoices that lack fields, and letters that hold none.

use gpt_runtime::Form;
use serde_json::{Value, json};

/// An invoice.
#[derive(Form)]
#[form(root)]
#[expect(dead_code, reason = "values are compared as JSON")]
pub struct Invoice {
    /// The invoice number.
    #[form(len = 1..=20)]
    number: String,
    /// The company that sent it.
    vendor: Vendor,
    /// The purchase order number, if stated.
    #[form(len = 1..=20)]
    order: Option<String>,
    /// The amount to pay.
    #[form(range = 0.0..=1e6)]
    total: f64,
}

#[derive(Form)]
#[expect(dead_code, reason = "values are compared as JSON")]
struct Vendor {
    #[form(len = 1..=40)]
    name: String,
    /// Its email address, if stated.
    #[form(len = 1..=60)]
    email: Option<String>,
}

pub const QUOTED: [&str; 4] = ["/number", "/vendor/name", "/vendor/email", "/order"];
pub const GROUPS: [&str; 3] = ["All fields", "Absent fields", "No invoice"];

pub struct Document {
    pub words: String,
    pub answer: Value,
    /// Its position in `GROUPS`.
    pub group: usize,
}

struct Set {
    vendors: &'static [&'static str],
    /// A line with a field that is absent is left out.
    layouts: &'static [&'static str],
    letters: &'static [&'static str],
}

const REPORTED: Set = Set {
    vendors: &[
        "Nordlys Trading",
        "Baker & Sons",
        "Helix Labs",
        "Quarry Lane Books",
        "Tamura Tools",
        "Okafor Freight",
    ],
    layouts: &[
        "INVOICE {number}\nFrom: {name}\nEmail: {email}\nPurchase order: {order}\nTotal due: {total} EUR",
        "{name}\n{email}\n\nInvoice no. {number}\nYour order {order}\nPlease pay ${total} within 30 days.",
        "Dear customer,\nhere is invoice {number} from {name}, for a total of {total} dollars.\nIt covers purchase order {order}.\nWrite to {email} with any questions.",
    ],
    letters: &[
        "You are invited to Maja's birthday party on Saturday at 7. Bring a salad!",
        "The forecast for Tuesday is rain in the morning and 14 degrees by noon.",
        "Minutes of the chess club: Omar was elected chair. The next meeting is in May.",
        "Mix 200 g of flour with two eggs, and bake for 25 minutes.",
        "Hi Lena, the train is late, so I will be at the office around ten. Tom",
        "Lost: a grey cat with a red collar, last seen near Mill Road.",
        "The library will be closed on Monday for repairs to the roof.",
        "Congratulations on your new job! We all wish you the best.",
    ],
};

/// For choosing the prompt's words. No figure is reported of these.
const DRAFTS: Set = Set {
    vendors: &["Pinewood Supplies", "Aurora Print", "Delgado Motors"],
    layouts: &[
        "Bill {number}\nSeller: {name}\nContact: {email}\nPO: {order}\nAmount: {total}",
        "{name} thanks you.\nInvoice number {number} comes to {total} GBP.\nOrder reference {order}.\nReplies go to {email}.",
    ],
    letters: &[
        "Our choir rehearses on Thursdays in the old school.",
        "Reminder: water the plants while I am away.",
        "The match ended 2-1 after extra time.",
    ],
};

pub fn all(are_drafts: bool) -> Vec<Document> {
    let (set, mut rng) = (
        if are_drafts { DRAFTS } else { REPORTED },
        fastrand::Rng::with_seed(1),
    );
    let document = |index: usize| {
        let (group, turn) = (index % 3, index / 3);
        if group == 2 {
            let (words, answer) = (set.letters[turn].to_owned(), Value::Null);
            return Document {
                words,
                answer,
                group,
            };
        }
        let name = set.vendors[rng.usize(..set.vendors.len())];
        let host = name.split(' ').next().unwrap_or_default().to_lowercase();
        let number = format!("{}-{}", rng.uppercase(), rng.u32(1000..9999));
        let email = (group == 0 || turn % 4 == 3).then(|| format!("accounts@{host}.com"));
        let order = (group == 0 || turn % 4 == 2).then(|| format!("PO{}", rng.u32(100..999)));
        let total = f64::from(rng.u32(1000..99_999)) / 100.0;
        let fields = [
            ("{number}", Some(number.clone())),
            ("{name}", Some(name.to_owned())),
            ("{email}", email.clone()),
            ("{order}", order.clone()),
            ("{total}", Some(format!("{total:.2}"))),
        ];
        let fill = |line: &str| {
            let mut used = fields.iter().filter(|it| line.contains(it.0));
            used.try_fold(line.to_owned(), |line, (mark, value)| {
                Some(line.replace(mark, value.as_ref()?))
            })
        };
        let words = Vec::from_iter(
            set.layouts[turn % set.layouts.len()]
                .lines()
                .filter_map(fill),
        )
        .join("\n");
        let answer = json!({"number": number, "vendor": {"name": name, "email": email}, "order": order, "total": total});
        Document {
            words,
            answer,
            group,
        }
    };
    (0..3 * set.letters.len()).map(document).collect()
}
