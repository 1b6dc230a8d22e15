//! The default page. It is the same for every address: its script arrives like any other client,
//! so the server never puts anyone's text into HTML.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use sha2::{Digest, Sha256};

use super::Page;
use super::page::NO_SCRIPT;

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("schema.js"),
    include_str!("field.js"),
    include_str!("scalars.js"),
    include_str!("union.js"),
    include_str!("collections.js"),
    include_str!("draft.js"),
    include_str!("server.js"),
    include_str!("page.js")
);

impl Page {
    /// The page of an address that has none of its own: `p`, `m`, inputs built from the form, and
    /// a button that posts them. Needs the feature `page`.
    ///
    /// An address with its own page can still return this one for some requests, such as those
    /// with a certain query. It then links to the URL without the query, and it loads nothing but
    /// the arrival at its own URL.
    pub fn form() -> Self {
        static PAGE: LazyLock<Page> = LazyLock::new(assemble);
        PAGE.clone()
    }

    /// Makes a page from HTML and one script, which is put at the end of its body. Needs the
    /// feature `page`.
    ///
    /// The content security policy is that of [`Page::new`], except that this script may run, and
    /// may fetch from the page's own origin. No other script may. It must not contain `</script`.
    ///
    /// ```
    /// # use gpt_runtime::http::Page;
    /// // The Back button may show a page from memory, however stale it is.
    /// let renew = "onpageshow = (event) => event.persisted && location.reload();";
    /// let page = Page::with_script("<p>3 seats are left.", renew);
    /// ```
    pub fn with_script(html: impl Into<String>, script: &'static str) -> Self {
        let mut html = html.into();
        let end = html.rfind("</body>").unwrap_or(html.len());
        html.insert_str(end, &format!("<script>{script}</script>"));
        let policy = format!(
            "{NO_SCRIPT}; script-src {}; connect-src 'self'",
            source(script)
        );
        under_policy(html, policy)
    }
}

/// How a content security policy names this inline script or style.
fn source(text: &str) -> String {
    // A browser hashes the text with its line endings normalised, whatever a checkout made of them.
    let hash = Sha256::digest(text.replace("\r\n", "\n"));
    format!("'sha256-{}'", BASE64_STANDARD.encode(hash))
}

fn under_policy(html: String, policy: String) -> Page {
    Page::new(html).policy(HeaderValue::try_from(policy).expect("the policy is printable ASCII"))
}

fn assemble() -> Page {
    let policy = format!(
        "default-src 'none'; script-src {}; style-src {}; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
        source(SCRIPT),
        source(STYLE),
    );
    let html = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Form</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <style>{STYLE}</style>\n{BODY}<script>{SCRIPT}</script>\n</html>\n"
    );
    under_policy(html, policy)
}
