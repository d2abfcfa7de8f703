//! Answers one browser.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use super::request::{self, Route};
use super::{POLL, Shared};
use crate::page;
use crate::recording::Encoder;

/// A browser that takes nothing for this long loses its connection.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// How often a quiet stream sends an empty line, which is how it learns that the page has closed.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Steps copied in one hold of the lock.
const BATCH: usize = 512;

pub(super) fn answer(mut socket: TcpStream, shared: &Shared) -> io::Result<()> {
    // Some systems pass the listener's mode on.
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_write_timeout(Some(WRITE_TIMEOUT))?;
    let (status, media_type, body) = match request::read(&mut socket, shared.loopback_only)? {
        Route::Steps => return stream_steps(socket, shared),
        Route::Page => ("200 OK", "text/html", page::live()),
        Route::Snapshot => {
            let recording = shared.backlog().recording();
            ("200 OK", "text/html", recording.to_html())
        }
        Route::Refused { status, reason } => (status, "text/plain", format!("{reason}\n")),
    };
    let (head, length) = (head(status, media_type), body.len());
    socket.write_all(format!("{head}Content-Length: {length}\r\n\r\n{body}").as_bytes())
}

fn head(status: &str, media_type: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\n\
         Content-Type: {media_type}; charset=utf-8\r\n\
         Allow: GET\r\n\
         Cache-Control: no-store\r\n\
         Connection: close\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\n"
    )
}

/// Sends a recording that begins with the backlog and lasts as long as the run.
fn stream_steps(mut socket: TcpStream, shared: &Shared) -> io::Result<()> {
    let mut bytes = (head("200 OK", "application/x-ndjson") + "\r\n").into_bytes();
    bytes.extend(Encoder::header());
    let mut encoder = Encoder::default();
    let mut next = 0;
    let mut last_write = Instant::now();
    loop {
        let ended = shared.ended.load(Ordering::Acquire);
        let steps = shared.backlog().read(&mut next, BATCH);
        for step in &steps {
            encoder.encode(step, &mut bytes);
        }
        if bytes.is_empty() && last_write.elapsed() > HEARTBEAT {
            bytes.push(b'\n');
        }
        if !bytes.is_empty() {
            socket.write_all(&bytes)?;
            bytes.clear();
            last_write = Instant::now();
        }
        if steps.len() < BATCH {
            if ended {
                return Ok(());
            }
            thread::sleep(POLL);
        }
    }
}
