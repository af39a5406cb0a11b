//! One text of an open file, and the play that goes on beside it.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use grundy::Limits;
use grundy::ide::{Document, Remark};
use lsp_server::RequestId;
use serde_json::Value;

use super::Event;

/// A pause in typing that is long enough to start playing.
const PAUSE: Duration = Duration::from_millis(150);
const TIME_FOR_ONE: Duration = Duration::from_millis(500);
const TIME_FOR_ALL: Duration = Duration::from_secs(5);
const MEMORY: u64 = 256 << 20;

pub struct File {
    pub uri: String,
    pub version: Value,
    pub edition: u64,
    text: String,
    document: OnceLock<Arc<Document>>,
    /// Raised when the text is replaced.
    cancel: Option<Arc<AtomicBool>>,
    pub remarks: Option<Vec<Remark>>,
    /// Requests for the remarks, with their params.
    pub waiting: Vec<(RequestId, Value)>,
}

impl File {
    pub fn new(uri: &str, text: &str, version: Value, edition: u64) -> Self {
        let (document, cancel, remarks, waiting) = Default::default();
        Self {
            uri: uri.into(),
            version,
            edition,
            text: text.into(),
            document,
            cancel,
            remarks,
            waiting,
        }
    }

    pub fn document(&self) -> &Arc<Document> {
        let name = self.uri.rsplit('/').next().unwrap_or_default();
        self.document.get_or_init(|| Arc::new(Document::new(name, &self.text)))
    }

    /// False if they were started before.
    pub fn start_remarks(&mut self, events: &Sender<Event>) -> bool {
        if self.cancel.is_some() {
            return false;
        }
        let cancel = Arc::clone(self.cancel.insert(Arc::default()));
        let (document, uri, edition) =
            (Arc::clone(self.document()), self.uri.clone(), self.edition);
        let events = events.clone();
        let play = move || {
            std::thread::sleep(PAUSE);
            let remarks = catch_unwind(AssertUnwindSafe(|| remarks(&document, cancel)));
            _ = events.send(Event::Remarks { uri, edition, remarks: remarks.unwrap_or_default() });
        };
        if std::thread::Builder::new().spawn(play).is_err() {
            self.remarks = Some(Vec::new());
        }
        true
    }
}

impl Drop for File {
    fn drop(&mut self) {
        self.cancel.iter().for_each(|cancel| cancel.store(true, Ordering::Relaxed));
    }
}

fn remarks(document: &Document, cancel: Arc<AtomicBool>) -> Vec<Remark> {
    if cancel.load(Ordering::Relaxed) {
        return Vec::new();
    }
    let limits = Limits::default().with_memory(MEMORY).with_threads(NonZeroUsize::MIN);
    let (limits, began) =
        (limits.with_cancel_flag(cancel).with_timeout(TIME_FOR_ONE), Instant::now());
    document.remarks(limits).take_while(|_| began.elapsed() < TIME_FOR_ALL).collect()
}
