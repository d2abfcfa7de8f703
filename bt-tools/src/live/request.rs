//! Reads a request, and decides what it gets.

use std::io::{self, Read};
use std::net::{IpAddr, Ipv6Addr, TcpStream};
use std::time::{Duration, Instant};

/// Browsers send every cookie of `localhost` to every port, so this is generous.
const HEAD_LIMIT: usize = 64 * 1024;
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) enum Route {
    Page,
    Steps,
    Snapshot,
    Refused { status: &'static str, reason: &'static str },
}

pub(super) fn read(socket: &mut TcpStream, loopback_only: bool) -> io::Result<Route> {
    let deadline = Instant::now() + PATIENCE;
    socket.set_read_timeout(Some(PATIENCE))?;
    let mut head = Vec::new();
    let mut chunk = [0; 4096];
    while head.len() < HEAD_LIMIT && Instant::now() < deadline {
        let length = socket.read(&mut chunk)?;
        head.extend(&chunk[..length]);
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head) {
            Ok(status) if status.is_complete() => return Ok(route(&request, loopback_only)),
            Ok(_) if length > 0 => {}
            _ => break,
        }
    }
    Ok(refused("400 Bad Request", "This is not an HTTP request."))
}

fn refused(status: &'static str, reason: &'static str) -> Route {
    Route::Refused { status, reason }
}

fn route(request: &httparse::Request<'_, '_>, loopback_only: bool) -> Route {
    let mut hosts = (request.headers.iter())
        .filter(|header| header.name.eq_ignore_ascii_case("host"))
        .map(|header| String::from_utf8_lossy(header.value));
    if !matches!((hosts.next(), hosts.next()), (Some(host), None) if is_ours(&host, loopback_only)) {
        let reason = "Open the live view as localhost, or by the IP address that it listens on.";
        return refused("403 Forbidden", reason);
    }
    if request.method != Some("GET") {
        return refused("405 Method Not Allowed", "The live view answers only GET.");
    }
    match request.path.and_then(|path| path.split('?').next()) {
        Some("/") => Route::Page,
        Some("/steps") => Route::Steps,
        Some("/replay.html") => Route::Snapshot,
        _ => refused("404 Not Found", "The live view is at /."),
    }
}

/// Any site can point its own name at this computer and so read the answers, so no name but
/// `localhost` will do. The port may differ, as it does through a tunnel.
fn is_ours(host: &str, loopback_only: bool) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let address = match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        Some(inner) => inner.parse::<Ipv6Addr>().map(IpAddr::from),
        None => name.parse(),
    };
    name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback() || !loopback_only)
}

#[cfg(test)]
mod tests {
    use super::is_ours;

    #[test]
    fn a_public_server_takes_any_address_but_still_no_name() {
        assert!(is_ours("192.0.2.7:80", false));
        assert!(is_ours("[2001:db8::1]", false));
        assert!(!is_ours("192.0.2.7:80", true));
        assert!(!is_ours("robot.example:80", false));
    }
}
