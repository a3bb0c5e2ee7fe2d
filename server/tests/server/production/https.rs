//! The server gets and renews a certificate from Pebble, Let's Encrypt's authority for tests.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use super::set;
use crate::database::Database;
use crate::process::{PASSWORD, log_of, outcome, until};
use crate::venue::Venue;

/// It is renewed when two thirds of this have passed.
const CERTIFICATE_SECONDS: u32 = 12;

struct Pebble(Child);

impl Drop for Pebble {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_domain_is_all_that_it_needs() {
    let Ok(program) = std::env::var("FIGURINES_TEST_PEBBLE") else {
        return eprintln!("skipped: there is no Pebble; run ./x test");
    };
    let database = Database::sqlite();
    let folder = database.folder.path();
    let listeners = [(); 4].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [acme, management, https, plain] = listeners.map(|it| it.local_addr().unwrap().port());
    let run = |program: &str, args: &str| {
        outcome(Command::new(program).args(args.split(' ')).current_dir(folder))
    };
    let own = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out own.pem -subj /CN=pebble \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
    assert!(run("openssl", own).0);
    let venue = Venue::open(
        &database,
        &format!(
            "[https]\nlisten = '127.0.0.1:{https}'\nredirect_from = '127.0.0.1:{plain}'\n\
             directory = 'https://127.0.0.1:{acme}/dir'\ndirectory_roots = 'own.pem'"
        ),
    );
    assert_eq!(set(&venue.admin, &[("https.domain", "LocalHost")]).status, 200);
    venue.awaits_trouble("No new certificate could be had for localhost");

    let config = json!({ "pebble": {
        "listenAddress": format!("127.0.0.1:{acme}"), "managementListenAddress": format!("127.0.0.1:{management}"),
        "certificate": "own.pem", "privateKey": "key.pem", "tlsPort": https, "httpPort": plain,
        "certificateValidityPeriod": CERTIFICATE_SECONDS,
    } });
    std::fs::write(folder.join("pebble.json"), config.to_string()).unwrap();
    let mut pebble = Command::new(program);
    pebble.args(["-config", "pebble.json"]).current_dir(folder).stdout(Stdio::null());
    let _pebble = Pebble(
        pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]).spawn().unwrap(),
    );
    let curl = |args: &str| {
        Some(run("curl", &format!("-sS --noproxy * {args}"))).filter(|it| it.0).map(|it| it.1)
    };
    until("its root", || {
        curl(&format!("--cacert own.pem -o root.pem https://127.0.0.1:{management}/roots/0"))
    });

    let site = format!("https://localhost:{https}");
    std::fs::write(
        folder.join("admin.json"),
        json!({ "name": "Root", "password": PASSWORD }).to_string(),
    )
    .unwrap();
    let sign_in = || {
        curl(&format!(
            "-i --cacert root.pem -H content-type:application/json -d @admin.json {site}/api/v1/session"
        ))
    };
    assert!(until("a certificate", sign_in).contains("; Secure"));
    until("the alert to go", || (venue.troubles() == "[]").then_some(()));
    assert!(
        curl(&format!("-i http://127.0.0.1:{plain}/join"))
            .unwrap()
            .contains(&format!("location: {site}/join"))
    );
    assert!(
        venue.admin.ok("/accounts", json!({ "name": "Desk", "role": "kiosk" }))["url"]
            .as_str()
            .unwrap()
            .starts_with(&site)
    );

    until("a renewal", || {
        (log_of(&database).matches("there is a certificate").count() >= 2).then_some(())
    });
    until("the new one to be served", sign_in);
    assert_eq!(folder.join("certificates").read_dir().unwrap().count(), 2);
}
