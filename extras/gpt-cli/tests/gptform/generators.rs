//! Every kind of field that pydantic, zod and schemars document, as the real ones write it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::run::Scratch;

/// Each tool is reviewed, has a sample that checks, and compiles when it is tightened.
fn assert_all_work(tools: &Value) {
    let scratch = Scratch::new().with("tools.json", tools.to_string());
    let count = tools.as_array().unwrap().len();
    scratch
        .run(&["review", "tools.json"])
        .expect(0, &format!("summary of {count} schemas"));
    let compiled = scratch
        .run(&["compile", "tools.json", "--tighten"])
        .expect(0, "");
    assert!(compiled.out.matches("pub struct ").count() >= count);
    for tool in tools.as_array().unwrap() {
        let form = format!("tools.json#{}", tool["name"].as_str().unwrap());
        let sample = scratch.run(&["sample", &form]);
        // No sample can be derived from a pattern that looks ahead.
        let (body, code, verdict) = match sample.code {
            1 if tool.to_string().contains("(?=") => ("[]".to_owned(), 1, "rejected"),
            _ => (sample.expect(0, "").out, 0, "accepted"),
        };
        fs::write(scratch.0.path().join("body"), body).unwrap();
        scratch.run(&["check", &form, "body"]).expect(code, verdict);
    }
}

#[test]
#[ignore = "needs pydantic and zod; dev/scripts/live/generators.sh runs it"]
fn pydantic_and_zod() {
    let folder = std::env::var("GPT_GENERATED").expect("GPT_GENERATED names what they wrote");
    for name in [
        "pydantic",
        "zod-draft-2020-12",
        "zod-draft-7",
        "zod-openapi-3.0",
    ] {
        let text = fs::read(Path::new(&folder).join(format!("{name}.json"))).unwrap();
        assert_all_work(&serde_json::from_slice(&text).unwrap());
    }
}

#[test]
#[expect(dead_code, reason = "only the types' schemas are used")]
fn schemars() {
    use std::collections::{BTreeMap, BTreeSet};
    use std::{net, num, ops, time};

    use schemars::JsonSchema;
    use schemars::generate::SchemaSettings;

    #[derive(JsonSchema)]
    struct Holder<T> {
        field: T,
    }
    #[derive(JsonSchema)]
    enum External {
        /// Documented.
        Unit,
        Pair(u8, bool),
        Tree {
            children: Vec<External>,
        },
    }
    #[derive(JsonSchema)]
    #[serde(tag = "kind")]
    enum Internal {
        Unit,
        Named { a: u8 },
    }
    #[derive(JsonSchema)]
    #[serde(tag = "kind", content = "with")]
    enum Adjacent {
        Unit,
        Text(String),
    }
    #[derive(JsonSchema)]
    #[serde(untagged)]
    enum Untagged {
        Text(String),
        Number(f32),
    }
    #[derive(JsonSchema)]
    struct Validated {
        #[schemars(email)]
        email: String,
        #[schemars(url, length(max = 80))]
        url: String,
        #[schemars(regex(pattern = "^[a-z]+$"))]
        word: Option<String>,
        #[schemars(range(min = 1, max = 9), example = 3)]
        #[serde(default)]
        rank: u8,
        #[serde(flatten)]
        rest: Internal,
    }
    macro_rules! tools {
        ($settings:expr; $($kind:ty),*) => {{
            let schemas = [$($settings.into_generator().into_root_schema_for::<Holder<$kind>>()),*];
            let tool = |(index, schema)| json!({"name": format!("kind_{index}"), "inputSchema": schema});
            Value::from_iter(schemas.iter().enumerate().map(tool))
        }};
    }
    for settings in [SchemaSettings::draft2020_12(), SchemaSettings::draft07()] {
        assert_all_work(&tools!(settings.clone();
            u8, i16, u32, i32, u64, i64, usize, u128, f32, f64, num::NonZeroU8, num::NonZeroI32, char, String, (), Value,
            Option<bool>, Option<Internal>, [u8; 3], (u8, String), BTreeSet<String>, BTreeMap<String, u8>, BTreeMap<u32, bool>,
            std::path::PathBuf, net::IpAddr, net::Ipv6Addr, net::SocketAddr, time::Duration, time::SystemTime, ops::Range<u8>,
            ops::Bound<u8>, Result<u8, String>, External, Internal, Adjacent, Untagged, Validated
        ));
    }
}
