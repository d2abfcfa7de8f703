//! Serves the page and the steps of a running tree.
//!
//! The ticking thread only offers each step to a queue. The server's thread moves steps from there
//! to a ring and accepts connections. Each connection has a thread that reads the ring at its own
//! pace, and holds no lock while it writes.

mod connection;
mod request;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::Ring;
use crate::recorder::sink::Accept;
use crate::recording::step::Step;

/// How many ticks a page that opens late can look back on.
const BACKLOG: usize = 10_000;
const QUEUE_LENGTH: usize = 8192;
const CONNECTION_LIMIT: usize = 32;
/// The threads poll, so that a tick never has to wake one.
const POLL: Duration = Duration::from_millis(10);
/// How long a closing server lets pages catch up on the last steps.
const FAREWELL: Duration = Duration::from_millis(200);

/// A sink that shows the run in a browser as it happens. Dropping it stops the server.
///
/// A tick never waits for it. If the server or a browser falls behind, the page skips ticks, and
/// marks the gap.
///
/// ```
/// use bt_tools::{LiveView, Recorder, Ring};
///
/// let view = LiveView::on_port(0)?;
/// println!("watch at {}", view.url());
/// let recorder = Recorder::new((view, Ring::new(1000)));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct LiveView {
    address: SocketAddr,
    queue: SyncSender<Step>,
    stopping: Arc<AtomicBool>,
    server: Option<JoinHandle<()>>,
}

/// What the server's thread shares with the connections.
#[derive(Debug)]
struct Shared {
    backlog: Mutex<Ring>,
    /// No step will be added.
    ended: AtomicBool,
    loopback_only: bool,
}

impl Shared {
    fn backlog(&self) -> MutexGuard<'_, Ring> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl LiveView {
    /// Serves on `127.0.0.1`, to this computer only. Port 0 picks a free one.
    ///
    /// # Errors
    ///
    /// If the port is taken.
    pub fn on_port(port: u16) -> io::Result<Self> {
        Self::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let message = format!("cannot serve the live view on port {port}: {error}");
            io::Error::new(error.kind(), message)
        })
    }

    /// Serves on any address. There is no password and no encryption: whoever can reach it can
    /// read the tree and its variables.
    ///
    /// # Errors
    ///
    /// If the address is taken or is not this computer's.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let (queue, steps) = mpsc::sync_channel(QUEUE_LENGTH);
        let shared = Arc::new(Shared {
            backlog: Mutex::new(Ring::new(BACKLOG)),
            ended: AtomicBool::new(false),
            loopback_only: address.ip().is_loopback(),
        });
        let stopping = Arc::new(AtomicBool::new(false));
        let server = thread::Builder::new().name("bt-live".to_owned()).spawn({
            let stopping = Arc::clone(&stopping);
            move || serve(listener, &steps, &shared, &stopping)
        })?;
        Ok(Self { address, queue, stopping, server: Some(server) })
    }

    /// The address that it listens on.
    #[must_use]
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where to point a browser on this computer.
    #[must_use]
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(match address {
                SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
                SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            });
        }
        format!("http://{address}/")
    }
}

impl Accept for LiveView {
    fn accept(&mut self, step: Step) {
        // A full queue loses the step. The next one stands alone, so the page stays right.
        let _ = self.queue.try_send(step);
    }
}

impl Drop for LiveView {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::Release);
        if let Some(server) = self.server.take() {
            // A panic there has been printed already.
            let _ = server.join();
        }
    }
}

fn serve(listener: TcpListener, steps: &Receiver<Step>, shared: &Arc<Shared>, stop: &AtomicBool) {
    let mut connections: Vec<JoinHandle<()>> = Vec::new();
    loop {
        let stopping = stop.load(Ordering::Acquire);
        let mut moved = 0;
        for step in steps.try_iter().take(QUEUE_LENGTH) {
            shared.backlog().accept(step);
            moved += 1;
        }
        if stopping {
            break;
        }
        connections.retain(|connection| !connection.is_finished());
        for socket in (listener.incoming().map_while(Result::ok)).take(CONNECTION_LIMIT) {
            if connections.len() < CONNECTION_LIMIT {
                let shared = Arc::clone(shared);
                // An error in a connection means that the browser has gone.
                let answer = move || drop(connection::answer(socket, &shared));
                connections.extend(thread::Builder::new().spawn(answer));
            }
        }
        if moved < QUEUE_LENGTH / 8 {
            thread::sleep(POLL);
        }
    }

    drop(listener);
    shared.ended.store(true, Ordering::Release);
    let deadline = Instant::now() + FAREWELL;
    while !connections.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
        thread::sleep(POLL);
    }
}
