//! Files, provenance and the download policy. No test here opens a connection.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use gpt_runtime::Root;
use gpt_tools::{Call, Caller, DownloadPolicy, DownloadRefusal::*, File, Tool};
use serde_json::{Value, json};

use crate::{
    client::{call_message, mcp_head, post},
    document::{request_schema, validator},
    fixture::{Runs, Service, TEA, URL, Word, builder, tools},
};

const OURS: &str = r#"{"attachments":[{"download_url":"u","file_id":"i","file_name":"n\"","mime_type":"m"}],"count":3}"#;
const THEIRS: &str = r#"{"openaiFileIdRefs":[{"download_link":"u","id":"i","name":"n\"","mime_type":"m"}],"count":3}"#;

#[tokio::test]
async fn one_handler_gets_the_files_of_both_hosts() {
    let service = Service::new();
    let demoted = Service::of(builder(tools().into_iter().map(Tool::gateway_only)));
    let expected: Value = serde_json::from_str(OURS).unwrap();
    let direct = service.action("guest", "upload", THEIRS).await.body;
    assert_eq!(direct["output"]["input"], expected);
    assert_eq!(
        demoted.gateway("guest", "upload", THEIRS).await.body,
        direct
    );
    let mcp = service.mcp("guest", "upload", OURS).await.body;
    assert_eq!(mcp["result"]["structuredContent"]["input"], expected);
    assert_eq!(
        service.mcp("guest", "upload", THEIRS).await.body["result"]["isError"],
        true
    );

    for listed in service.list("guest").await["tools"].as_array().unwrap() {
        let tool = service.toolbox.definition(listed["name"].as_str().unwrap());
        let members = tool.unwrap().files_member().map(|member| [member]);
        assert_eq!(listed["_meta"]["openai/fileParams"], json!(members));
    }
}

#[tokio::test]
async fn the_route_accepts_just_what_the_overlaid_schema_does() {
    let service = Service::new();
    let document = service.document();
    let members = request_schema(&document, "upload")["properties"].as_object();
    assert!(members.unwrap().keys().eq(["openaiFileIdRefs", "count"]));
    let published = validator(&document, "upload");
    let file = json!({"download_link": "u", "id": "i"});
    for (body, valid) in [
        (json!({"openaiFileIdRefs": [file]}), true),
        (json!({"openaiFileIdRefs": [file, file], "count": 9}), true),
        (json!({"openaiFileIdRefs": [file, file, file]}), false),
        (json!({"openaiFileIdRefs": [file], "count": 10}), false),
        (json!({"openaiFileIdRefs": []}), false),
        (json!({"openaiFileIdRefs": file}), false),
        (json!({"openaiFileIdRefs": ["file-1"]}), false),
        (json!({"openaiFileIdRefs": [{"id": "i"}]}), false),
        (json!({"openaiFileIdRefs": [{"download_link": "u"}]}), false),
        (json!({"openaiFileIdRefs": [{"download_url": "u"}]}), false),
        (
            json!({"openaiFileIdRefs": [{"download_link": "u", "file_id": "i"}]}),
            false,
        ),
        (
            json!({"openaiFileIdRefs": [{"download_link": "u", "id": "i", "size": 1}]}),
            false,
        ),
        (json!({"attachments": [{"download_url": "u"}]}), false),
        (
            json!({"openaiFileIdRefs": [file], "x\":1,\"count": 1}),
            false,
        ),
        (json!({}), false),
    ] {
        let reply = service.action("guest", "upload", &body.to_string()).await;
        assert_eq!(
            (published.is_valid(&body), reply.status == 200),
            (valid, valid),
            "{body}"
        );
    }
    for repeated in [r#""id":"i","#, r#""count":3"#] {
        let body = THEIRS.replace(
            repeated,
            &[repeated, ",", repeated].concat().replace(",,", ","),
        );
        let reply = service.action("guest", "upload", &body).await;
        assert!(
            reply.error().contains("attachments is openaiFileIdRefs"),
            "{reply:?}"
        );
    }
}

#[tokio::test]
async fn provenance_comes_from_the_route_and_never_from_the_message() {
    let service = Service::new();
    let action = service.action("admin", "upload", THEIRS).await.body;
    assert_eq!(action["output"]["downloads"], "action store");
    let act = service
        .address("upload", post("/", "admin"), OURS)
        .await
        .body;
    assert_eq!(act["downloads"], "nothing");

    let claim = r#""provenance":"ActionHost","#;
    let call = call_message("upload", OURS)
        .replace(r#""_meta":{"#, &format!(r#"{claim}"_meta":{{{claim}"#));
    let head = mcp_head("admin", "tools/call").header("mcp-name", "upload");
    let over_http = service.send(head, &call).await.body;
    let piped = service
        .stdio(&Caller::new("me").via_api_token(), call)
        .await;
    for reply in [&over_http, &piped[0]] {
        assert_eq!(reply["result"]["structuredContent"]["downloads"], "nothing");
    }
    let claiming = THEIRS.replacen('{', &format!("{{{claim}"), 1);
    assert_eq!(
        service.action("admin", "upload", &claiming).await.status,
        400
    );

    let public = format!("{}{}", service.document(), service.list("admin").await);
    assert!(!public.to_lowercase().contains("provenance"));
}

#[tokio::test]
async fn mcp_is_trusted_for_an_exact_client_or_a_local_token_if_turned_on() {
    let mut service = Service::new();
    let me = || Caller::new("me");
    let (local, remote) = (Some("127.0.0.1:9"), Some("192.0.2.1:9"));
    for (caller, peer, loopback_on, trusted) in [
        (me().via_oauth_client("host"), remote, false, true),
        (me().via_oauth_client("Host"), remote, false, false),
        (me().via_oauth_client("host2"), local, true, false),
        (Caller::new("host"), local, true, false),
        (me().via_api_token(), local, true, true),
        (
            me().via_api_token(),
            Some("[::ffff:127.0.0.1]:9"),
            true,
            true,
        ),
        (me().via_api_token(), local, false, false),
        (me().via_api_token(), remote, true, false),
        (me().via_api_token(), None, true, false),
    ] {
        let http = service
            .toolbox
            .http(URL, caller.clone())
            .unwrap()
            .trust_oauth_client("host");
        service.http = if loopback_on {
            http.trust_loopback_tokens()
        } else {
            http
        };
        let head = || {
            let head = mcp_head("", "tools/call").header("mcp-name", "upload");
            head.header("x-forwarded-for", "127.0.0.1")
        };
        let heads = match peer.map(|peer| peer.parse::<SocketAddr>().unwrap()) {
            Some(peer) => vec![head().extension(peer), head().extension(ConnectInfo(peer))],
            None => vec![head()],
        };
        for head in heads {
            let reply = service.send(head, &call_message("upload", OURS)).await.body;
            let downloads = &reply["result"]["structuredContent"]["downloads"];
            assert_eq!(
                downloads,
                if trusted { "public" } else { "nothing" },
                "{caller:?} {peer:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_trusted_host_gains_no_authority() {
    let mut service = Service::new();
    let caller = Caller::new("me").via_oauth_client("host");
    service.http = service
        .toolbox
        .http(URL, caller)
        .unwrap()
        .trust_oauth_client("host");
    assert_eq!(
        service.mcp("", "read", TEA).await.body["result"]["isError"],
        true
    );
    assert_eq!(service.action("", "read", TEA).await.status, 403);
    assert_eq!(service.runs.take(), 0);
}

/// The policies that a handler gets from an Action host, a trusted MCP host, and neither.
async fn policies() -> [DownloadPolicy; 3] {
    let (seen, policies) = std::sync::mpsc::channel();
    let report = move |call: Call<Runs>, _: Word| {
        std::future::ready(seen.send(call.downloads()).map_err(Into::into))
    };
    let mut service = Service::of(builder([Tool::new("t", "T.", report).read_only().rank(1)]));
    let caller = Caller::new("me").via_oauth_client("host");
    service.http = service
        .toolbox
        .http(URL, caller.clone())
        .unwrap()
        .trust_oauth_client("host");
    service.action("", "t", TEA).await;
    service.mcp("", "t", TEA).await;
    service.toolbox.call(&caller, "t", TEA).await.unwrap();
    std::array::from_fn(|_| policies.try_recv().unwrap())
}

#[tokio::test]
async fn links_are_judged_by_provenance() {
    let [action, mcp, neither] = policies().await;
    assert_eq!(
        [action, mcp, neither].map(|policy| policy.max_bytes()),
        [10 << 20, 10 << 20, 0]
    );
    assert_eq!(action.timeout().as_secs(), 30);
    let (foreign, bad) = (Some(ForeignDomain), Some(BadUrl));
    for (link, for_action, for_mcp) in [
        ("https://files.oaiusercontent.com/a?sig=b", None, None),
        ("https://A.B.OAIUSERCONTENT.COM:443/", None, None),
        ("https://oaiusercontent.com/", foreign, None),
        ("https://notoaiusercontent.com/", foreign, None),
        ("https://a.oaiusercontent.com.other.example/", foreign, None),
        ("https://other.example\\.oaiusercontent.com/", foreign, None),
        ("https://a.oaiusercontent.com@other.example/", bad, bad),
        ("https://:pw@a.oaiusercontent.com/", bad, bad),
        ("https://a.oaiusercontent.com:8443/", bad, bad),
        ("http://a.oaiusercontent.com/", bad, bad),
        ("file:///a", bad, bad),
        ("a.oaiusercontent.com", bad, bad),
        ("https://localhost./", foreign, Some(NotPublic)),
        ("https://db.internal/", foreign, Some(NotPublic)),
        ("https://0x7f.1/", foreign, Some(NotPublic)),
        ("https://[::ffff:10.0.0.1]/", foreign, Some(NotPublic)),
    ] {
        assert_eq!(action.check_url(link).err(), for_action, "{link}");
        assert_eq!(mcp.check_url(link).err(), for_mcp, "{link}");
        assert_eq!(neither.check_url(link), Err(UntrustedHost));
    }
}

#[tokio::test]
async fn only_public_addresses_pass() {
    let [action, mcp, neither] = policies().await;
    let public =
        "100.63.255.255 100.128.0.0 172.32.0.0 223.255.255.255 2001:200::1 ::ffff:11.0.0.1";
    let special = "0.1.2.3 10.0.0.1 100.64.0.0 127.0.0.2 169.254.0.1 172.31.0.1 192.0.0.8 \
        192.0.2.1 192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 \
        64:ff9b::a00:1 2001::1 2001:db8::1 2002:a00:1:: 3fff::1 fc00::1 fe80::1 ff02::1";
    for (addresses, verdict) in [(public, Ok(())), (special, Err(NotPublic))] {
        for address in addresses
            .split_whitespace()
            .map(|text| text.parse().unwrap())
        {
            assert_eq!(action.check_address(address), verdict, "{address}");
            assert_eq!(mcp.check_address(address), verdict, "{address}");
            assert_eq!(neither.check_address(address), Err(UntrustedHost));
        }
    }
}

#[test]
fn file_names_are_made_harmless() {
    for (given, safe) in [
        ("Résumé (2).pdf", "Résumé (2).pdf"),
        ("../../a/b.txt", "b.txt"),
        ("C:\\a\\b.txt:stream", "b.txt_stream"),
        ("..", "file"),
        ("", "file"),
        (".profile", "profile"),
        ("-rf. ", "rf"),
        ("a\n\0\u{202e}$`b", "a_____b"),
        ("nul.txt", "_nul.txt"),
        ("COM1", "_COM1"),
        ("comet", "comet"),
        (&"é".repeat(200), &"é".repeat(127)),
    ] {
        let file = json!({"download_url": "u", "file_id": "i", "file_name": given}).to_string();
        assert_eq!(File::decode(&file).unwrap().safe_name(), safe);
    }
}

#[tokio::test]
async fn a_file_is_published_as_chatgpt_demands() {
    let list = Service::new().list("guest").await;
    let mut tools = list["tools"].as_array().unwrap().iter();
    let upload = tools.find(|tool| tool["name"] == "upload").unwrap();
    let file = &upload["inputSchema"]["properties"]["attachments"]["items"];
    assert_eq!(file["required"], json!(["download_url", "file_id"]));
    for member in ["download_url", "file_id", "file_name", "mime_type"] {
        assert_eq!(file["properties"][member]["type"], "string");
    }
}
