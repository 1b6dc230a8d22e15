//! The default page. It is the same for every address: its script arrives like any other client,
//! so the server never puts anyone's text into HTML.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use sha2::{Digest, Sha256};

use super::Page;

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("editors.js"),
    include_str!("draft.js"),
    include_str!("page.js")
);

impl Page {
    /// The page of an address that has none of its own: `p`, `m`, inputs built from the form, a
    /// preview of the JSON, and a button that posts it. Needs the feature `page`.
    ///
    /// An address with its own page can still return this one for some requests, such as those
    /// with a certain query. It then links to the URL without the query, and it loads nothing but
    /// the arrival at its own URL.
    pub fn form() -> Self {
        static PAGE: LazyLock<Page> = LazyLock::new(assemble);
        PAGE.clone()
    }
}

fn assemble() -> Page {
    // A browser hashes the text with its line endings normalised, whatever a checkout made of them.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
    let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
        hash(&script),
        hash(&style),
    );
    let html = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>A GPT address</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <style>{style}</style>\n{BODY}<script>{script}</script>\n</html>\n"
    );
    Page::new(html).policy(HeaderValue::try_from(policy).expect("the policy is printable ASCII"))
}
