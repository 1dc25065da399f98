//! HTTP on the loopback interface. Any web page can send requests there, so only the studio's own are answered.

use std::fmt::Display;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};

use fontblend::{Error, Result, proof};
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use super::answers::Studio;
use crate::cli::job;

/// Browsers keep a page's data by its port, so the usual one finds the work of the last run.
const USUAL_PORT: u16 = 7365;
/// The largest request, in bytes.
const MAX_BODY: usize = 64 << 20;
const HEADERS: [(&str, &str); 4] = [
    ("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];
const FILES: [(&str, &str); 11] = [
    ("", include_str!("page/index.html")),
    ("style.css", proof::STYLE),
    ("shared.js", proof::SCRIPT),
    ("studio.css", include_str!("page/studio.css")),
    ("api.js", include_str!("page/api.js")),
    ("controls.js", include_str!("page/controls.js")),
    ("inspector.js", include_str!("page/inspector.js")),
    ("kept.js", include_str!("page/kept.js")),
    ("parents.js", include_str!("page/parents.js")),
    ("store.js", include_str!("page/store.js")),
    ("studio.js", include_str!("page/studio.js")),
];

pub struct Server {
    http: tiny_http::Server,
    host: String,
    /// The secret, between slashes, with which every path starts.
    root: String,
}

/// A status, a media type and a body.
struct Reply(u16, &'static str, String);

impl Reply {
    fn refusal(status: u16, problem: impl Display) -> Self {
        Self(status, "application/json", json!({ "error": problem.to_string() }).to_string())
    }
}

impl Server {
    pub fn new(port: Option<u16>) -> Result<Self> {
        let start = || -> std::result::Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
            let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
            // Otherwise a body waits some 40 ms for its headers to be acknowledged. Connections inherit this.
            socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
            let mut secret = [0; 16];
            getrandom::fill(&mut secret).map_err(|error| error.to_string())?;
            let (host, root) = (listener.local_addr()?.to_string(), format!("/{:032x}/", u128::from_be_bytes(secret)));
            Ok(Self { http: tiny_http::Server::from_listener(listener, None)?, host, root })
        };
        start()
            .map_err(|error| Error::Device(format!("the studio cannot listen: {error}; --port 0 takes any free port")))
    }

    pub fn address(&self) -> String {
        format!("http://{}{}", self.host, self.root)
    }

    /// Answers each request on a thread of its own, until the process ends.
    pub fn serve(&self, studio: &Studio) {
        std::thread::scope(|scope| {
            for mut request in self.http.incoming_requests() {
                scope.spawn(move || {
                    let Reply(status, kind, body) = self.reply(&mut request, studio);
                    let kind = format!("{kind}; charset=utf-8");
                    let headers = HEADERS.into_iter().chain([("Content-Type", kind.as_str())]);
                    let headers = headers.flat_map(|(name, value)| Header::from_bytes(name, value));
                    let response =
                        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
                    // A page that has gone needs no answer.
                    request.respond(headers.fold(response, Response::with_header)).ok();
                });
            }
        });
    }

    /// What a request asks for, if it comes from the studio's page.
    fn route(&self, request: &Request) -> Option<String> {
        let header = |name: &'static str| {
            request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
        };
        let is_own = header("Host") == Some(&self.host)
            && header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(&self.host));
        let (root, route) = request.url().split_at_checked(self.root.len())?;
        // Every byte is compared, so that the time taken does not tell how many were right.
        let difference = root.bytes().zip(self.root.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        (is_own && difference == 0).then(|| route.into())
    }

    fn reply(&self, request: &mut Request, studio: &Studio) -> Reply {
        let Some(route) = self.route(request) else {
            return Reply::refusal(403, "this is not the studio's address; open the one that it printed last");
        };
        if *request.method() != Method::Post {
            let kind = match route.rsplit('.').next() {
                Some("js") => "text/javascript",
                Some("css") => "text/css",
                _ => "text/html",
            };
            let file = FILES.iter().find(|file| file.0 == route);
            return file.map_or(Reply::refusal(404, "there is no such page"), |file| Reply(200, kind, file.1.into()));
        }
        let mut body = Vec::new();
        if let Err(error) = request.as_reader().take(MAX_BODY as u64 + 1).read_to_end(&mut body) {
            return Reply::refusal(400, error);
        }
        if body.len() > MAX_BODY {
            return Reply::refusal(413, format_args!("the file is over the studio's limit of {} MB", MAX_BODY >> 20));
        }
        match job::guarded("this request", || studio.answer(&route, &body)) {
            Ok(answer) => Reply(200, "application/json", answer.to_string()),
            Err(error @ Error::Restricted(_)) => {
                Reply::refusal(400, format_args!("{error}; if your licence lets you modify it, say so under Licence"))
            }
            Err(error) => Reply::refusal(400, error),
        }
    }
}
