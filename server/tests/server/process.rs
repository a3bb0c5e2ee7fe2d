//! The real binary, and browsers and phones that talk to it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use figurines_core::protocol::Token;
use serde_json::{Value, json};

use crate::database::{Database, TOWN};

pub const METRICS_TOKEN: &str = "for-prometheus";
pub const PASSWORD: &str = "three wet donkeys";

pub fn figurines() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_figurines"));
    command.env_remove("FIGURINES_DATABASE_URL");
    command
}

/// It is killed when it is dropped, with SIGKILL.
pub struct Server {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    pub url: String,
}

impl Server {
    /// One that anyone may join with a simulated phone.
    pub fn start(database: &Database) -> Self {
        Self::with(database, "demo = true")
    }

    pub fn with(database: &Database, settings: &str) -> Self {
        Self::staging(database, settings, TOWN.as_ref())
    }

    pub fn staging(database: &Database, settings: &str, town: &std::path::Path) -> Self {
        let mut command = database.command("serve");
        command.args(["--listen", "127.0.0.1:0", "--town"]).arg(town);
        Self::spawn(database, settings, command)
    }

    pub fn spawn(database: &Database, settings: &str, mut command: Command) -> Self {
        let folder = database.folder.path();
        std::fs::write(folder.join("figurines.toml"), settings).unwrap();
        let log = File::options().create(true).append(true).open(folder.join("log")).unwrap();
        command.env("FIGURINES_METRICS_TOKEN", METRICS_TOKEN);
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self { child, output, url: String::new() };
        let greeting =
            server.output.next().unwrap_or_else(|| panic!("{}", log_of(database))).unwrap();
        server.url = greeting.rsplit(' ').next().unwrap().trim_end_matches('/').to_owned();
        server
    }

    /// The same run again, with no `--town`.
    pub fn again(database: &Database, settings: &str) -> Self {
        let mut command = database.command("serve");
        command.args(["--listen", "127.0.0.1:0"]);
        Self::spawn(database, settings, command)
    }

    pub fn sign_in(&self, name: &str) -> Browser {
        let browser = self.browser();
        browser.ok("/session", json!({ "name": name, "password": PASSWORD }));
        browser
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    pub fn signal(&self, signal: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", "kill -s $0 $1", signal, &self.id()])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn terminate(&mut self) -> std::process::ExitStatus {
        self.signal("TERM");
        self.child.wait().unwrap()
    }

    pub fn metric(&self, name: &str) -> Option<u64> {
        let bearer = format!("Bearer {METRICS_TOKEN}");
        let metrics =
            self.browser().request("GET", "/metrics", &[("authorization", &bearer)], None).text;
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(&format!("figurines_{name} "))?.parse().ok())
    }

    pub fn browser(&self) -> Browser {
        Browser { url: self.url.clone(), cookies: Mutex::default() }
    }

    /// Follows the link that a first start prints.
    pub fn first_admin(&mut self) -> Browser {
        let line = self.output.next().unwrap().unwrap();
        self.follow(line.rsplit(' ').next().unwrap(), "Root")
    }

    /// A new browser, signed in by an invitation or a display's link.
    pub fn follow(&self, link: &str, name: &str) -> Browser {
        let browser = self.browser();
        match link.split_once('#') {
            Some((_, token)) => {
                _ = browser.ok(
                    "/invitation/accept",
                    json!({ "token": token, "name": name, "password": PASSWORD }),
                );
            }
            None => assert_eq!(
                browser.request("GET", &link[link.find("/enter/").unwrap()..], &[], None).status,
                303
            ),
        }
        browser
    }

    pub fn invite(&self, admin: &Browser, name: &str, role: &str) -> Browser {
        self.follow(
            admin.ok("/accounts", json!({ "name": name, "role": role }))["url"].as_str().unwrap(),
            name,
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub struct Browser {
    url: String,
    cookies: Mutex<BTreeMap<String, String>>,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// Its status, and the field and the words of its mistake.
    pub fn refusal(&self) -> String {
        let error = self.json();
        format!(
            "{} {} {}",
            self.status,
            error["field"].as_str().unwrap_or("-"),
            error["message"].as_str().unwrap_or_default()
        )
    }
}

impl Browser {
    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: Option<&[u8]>,
    ) -> Reply {
        let mut request =
            ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in [("cookie", &*self.cookie())].iter().chain(headers) {
            request = request.header(*name, *value);
        }
        let mut response = match body {
            Some(body) => agent().run(request.body(body).unwrap()),
            None => agent().run(request.body(()).unwrap()),
        }
        .unwrap();
        for cookie in response.headers().get_all("set-cookie") {
            let (name, value) =
                cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.lock().unwrap().insert(name.into(), value.into());
        }
        let bytes = response.body_mut().with_config().limit(1 << 28).read_to_vec().unwrap();
        Reply {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text: String::from_utf8_lossy(&bytes).into(),
        }
    }

    pub fn cookie(&self) -> String {
        Vec::from_iter(
            self.cookies.lock().unwrap().iter().map(|(name, value)| format!("{name}={value}")),
        )
        .join("; ")
    }

    pub fn page(&self, path: &str) -> Reply {
        self.request("GET", path, &[], None)
    }

    /// These three take a path within the API.
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let reply = self.page(&format!("/api/v1{path}"));
        assert_eq!(reply.status, 200, "{path}: {}", reply.text);
        reply.json()
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.request(
            "POST",
            &format!("/api/v1{path}"),
            &[("content-type", "application/json")],
            Some(body.to_string().as_bytes()),
        )
    }

    #[track_caller]
    pub fn ok(&self, path: &str, body: Value) -> Value {
        let reply = self.post(path, body);
        assert_eq!(reply.status, 200, "{path}: {}", reply.text);
        reply.json()
    }

    #[track_caller]
    pub fn order(&self, deed: Value) {
        self.ok("/orders", json!({ "id": token(), "deed": deed }));
    }
}

pub fn token() -> String {
    Token::from_bits(getrandom::u64().unwrap().into()).as_str().to_owned()
}

pub fn log_of(database: &Database) -> String {
    std::fs::read_to_string(database.folder.path().join("log")).unwrap()
}

pub fn agent() -> ureq::Agent {
    let config =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
    config.timeout_global(Some(Duration::from_secs(90))).build().into()
}

/// The status and the body, or none if there was no answer.
pub fn post(url: &str, path: &str, body: &Value) -> Option<(u16, Value)> {
    let mut response = agent().post(format!("{url}{path}")).send_json(body).ok()?;
    Some((response.status().as_u16(), response.body_mut().read_json().unwrap_or_default()))
}

/// Waits for `find` to give something.
#[track_caller]
pub fn until<T>(what: &str, find: impl Fn() -> Option<T>) -> T {
    let mut tries = (0..2_500).map(|_| {
        find().or_else(|| {
            std::thread::sleep(Duration::from_millis(20));
            None
        })
    });
    tries.find_map(|found| found).unwrap_or_else(|| panic!("waited in vain for {what}"))
}

pub fn phone_of(name: &str) -> String {
    format!("secret-phone-of-{name}")
}

pub fn joining(name: &str) -> Value {
    json!({
        "phone": phone_of(name),
        "registration": { "nickname": name, "description": "a visitor", "consent": { "play": true } },
    })
}

/// Whether it succeeded, and all that it printed.
pub fn outcome(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}
