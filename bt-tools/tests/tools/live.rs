use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use bt_runtime::behavior_tree;
use bt_tools::{LiveView, Recorder, Recording};

behavior_tree! {
    struct Chatter {
        let count: u32 = 0;
        let padding: &'static str = "";
        loop { action(count += 1) }
    }
}

fn connect(address: SocketAddr, request: &str) -> TcpStream {
    let mut socket = TcpStream::connect(address).unwrap();
    // So that a fault fails the test, and does not hang it.
    let patience = Some(Duration::from_secs(60));
    socket.set_read_timeout(patience).unwrap();
    socket.write_all(request.as_bytes()).unwrap();
    socket
}

fn answer(view: &LiveView, request: &str) -> String {
    let mut answer = String::new();
    let mut socket = connect(view.address(), request);
    socket.read_to_string(&mut answer).unwrap();
    answer
}

fn get(path: &str, host: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n")
}

/// The stream of steps, after its HTTP head.
fn subscribe(view: &LiveView) -> BufReader<TcpStream> {
    let mut steps = BufReader::new(connect(view.address(), &get("/steps", "localhost")));
    while !steps.by_ref().lines().next().unwrap().unwrap().is_empty() {}
    steps
}

#[test]
fn it_listens_on_loopback_and_frees_its_port() {
    let view = LiveView::on_port(0).unwrap();
    let port = view.address().port();
    assert_eq!(view.url(), format!("http://127.0.0.1:{port}/"));
    assert!(view.address().ip().is_loopback());
    let error = LiveView::on_port(port).unwrap_err().to_string();
    assert!(error.contains(&format!("port {port}")), "{error}");
    drop(view);
    LiveView::on_port(port).unwrap();
}

#[test]
fn only_local_names_are_answered() {
    let view = LiveView::on_port(0).unwrap();
    let status = |request: &str| answer(&view, request)[9..12].to_owned();
    for host in ["localhost", "LocalHost:9", "127.0.0.1:80", "[::1]:80", "[::1]"] {
        assert_eq!(status(&get("/", host)), "200", "{host}");
    }
    for host in ["site.example", "localhost.example:80", "127.0.0.1.example", ""] {
        for path in ["/", "/steps", "/replay.html"] {
            assert_eq!(status(&get(path, host)), "403", "{host}");
        }
    }
    assert_eq!(status("GET / HTTP/1.0\r\n\r\n"), "403");
    assert_eq!(status(&get("/", "localhost\r\nHost: site.example")), "403");
    assert_eq!(status(&get("/other", "localhost")), "404");
    assert_eq!(status("POST / HTTP/1.1\r\nHost: localhost\r\n\r\n"), "405");
    assert_eq!(status("hello\r\n\r\n"), "400");
}

#[test]
fn a_late_client_gets_the_backlog_and_then_the_rest() {
    let mut chatter = Recorder::live(0).unwrap().attach(Chatter::new());
    chatter.tick(&mut ());
    let steps = subscribe(chatter.recorder().sink());
    chatter.tick(&mut ());
    chatter.tick(&mut ());
    drop(chatter);
    assert_eq!(Recording::read(steps).unwrap().tick_count(), 3);
}

#[test]
fn a_stalled_client_holds_up_neither_the_tick_nor_another_client() {
    let mut chatter = Recorder::live(0).unwrap().attach(Chatter::new());
    let view = chatter.recorder().sink();
    let _stalled = subscribe(view);
    let _silent = connect(view.address(), "GET / HT");
    let mut reading = subscribe(view).lines().map(Result::unwrap);

    // Far more than the stalled socket's buffers hold.
    let paddings: [&str; 2] = ["a", "b"].map(|letter| &*letter.repeat(4000).leak());
    for batch in 1..=8 {
        for tick in 0..500 {
            chatter.tree_mut().blackboard_mut().padding = paddings[tick % 2];
            chatter.tick(&mut ());
        }
        let last = format!("{{\"step\":{{\"tick\":{},", batch * 500);
        assert!(reading.any(|line| line.starts_with(&last)));
    }
}
