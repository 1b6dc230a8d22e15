//! A form as a `JsonSchema`.

use gpt_runtime::{Form, Root};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

macro_rules! tree {
    ($module:ident, $len:literal) => {
        #[allow(dead_code)]
        mod $module {
            #[derive(gpt_runtime::Form)]
            #[form(root, schemars, depth = 2)]
            pub struct Tree {
                #[form(len = ..=$len)]
                why: String,
                #[form(items = ..=2)]
                branches: Vec<Tree>,
            }
        }
    };
}
tree!(short, 1);
tree!(long, 3);

#[allow(dead_code)]
#[derive(JsonSchema)]
struct Both {
    short: short::Tree,
    long: long::Tree,
}

#[allow(dead_code)]
#[derive(Form)]
#[form(root, schemars)]
struct Verdict {
    why: bool,
    answer: bool,
}

#[test]
fn the_schema_is_the_form_in_its_order() {
    let schema = Verdict::json_schema(&mut Default::default());
    assert_eq!(schema.as_value().to_string(), Verdict::SCHEMA);
}

#[test]
fn definitions_of_one_name_stay_apart_wherever_they_are_kept() {
    let tree = |why: &str| json!({"why": "", "branches": [{"why": why, "branches": []}]});
    for settings in [SchemaSettings::draft2020_12(), SchemaSettings::draft07()] {
        let schema: Value = settings
            .into_generator()
            .into_root_schema_for::<Both>()
            .into();
        let oracle = jsonschema::validator_for(&schema).unwrap();
        assert!(oracle.is_valid(&json!({"short": tree("a"), "long": tree("abc")})));
        assert!(!oracle.is_valid(&json!({"short": tree("abc"), "long": tree("a")})));
    }
}
