//! `grundy lsp`

mod file;
mod requests;

use std::collections::HashMap;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};

use grundy::ide::Remark;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::failure::{Exit, Failure, Result};
use crate::session::Session;
use file::File;
use requests::Refusal;

/// Serve an editor: errors as you type, completion, hover, renaming and verdicts
#[derive(clap::Args)]
#[command(after_help = "An editor starts this, and speaks the Language Server Protocol to it.")]
pub struct Lsp {
    /// Many editors pass this. It is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Message(Message),
    /// The end of the input, or what is wrong with it.
    End(io::Result<()>),
    Remarks {
        uri: String,
        edition: u64,
        remarks: Vec<Remark>,
    },
}

impl Lsp {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("lsp", "it speaks only its protocol")?;
        let (events, inbox) = mpsc::channel();
        let sender = events.clone();
        std::thread::Builder::new().spawn(move || read_messages(&sender))?;
        let mut server = Server {
            out: &mut session.out,
            events,
            files: HashMap::new(),
            editions: 0,
            is_shut_down: false,
        };
        loop {
            // Of a burst of keystrokes, only the last is looked at.
            let event = match inbox.try_recv() {
                Ok(event) => event,
                Err(_) => {
                    server.review()?;
                    inbox.recv().expect("the server holds a sender")
                }
            };
            match event {
                Event::Message(Message::Request(request)) => server.answer(request)?,
                Event::Message(Message::Notification(note)) if note.method == "exit" => break,
                Event::Message(Message::Notification(note)) => server.heed(&note)?,
                Event::Message(Message::Response(_)) => {}
                Event::Remarks { uri, edition, remarks } => {
                    server.remark(&uri, edition, remarks)?
                }
                Event::End(Ok(())) => break,
                Event::End(Err(cause)) => {
                    return Err(Failure::invalid(format!("cannot read a message: {cause}"))
                        .help("this command is for editors; `grundy check` checks a file"));
                }
            }
        }
        // The protocol asks for 1 if the editor never said that it was done.
        if server.is_shut_down { Ok(()) } else { Err(Failure::Reported(Exit::TestFailed)) }
    }
}

fn read_messages(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    let end = loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => _ = events.send(Event::Message(message)),
            ended => break ended.map(drop),
        }
    };
    _ = events.send(Event::End(end));
}

struct Server<'a> {
    out: &'a mut dyn Write,
    events: Sender<Event>,
    files: HashMap<String, File>,
    /// How many texts have been seen. Editors may use a version number twice.
    editions: u64,
    is_shut_down: bool,
}

impl Server<'_> {
    fn send(&mut self, message: impl Into<Message>) -> Result {
        Ok(message.into().write(&mut self.out)?)
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result {
        let file = params["textDocument"]["uri"].as_str().and_then(|uri| self.files.get_mut(uri));
        let answer = match (method.as_str(), file) {
            _ if self.is_shut_down => Err(Refusal(ErrorCode::InvalidRequest, "shut down".into())),
            ("initialize", _) => Ok(requests::introduction()),
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            ("textDocument/inlayHint", Some(file)) if file.remarks.is_none() => {
                file.waiting.push((id, params));
                return Ok(());
            }
            (_, file) => {
                let file = file.as_deref();
                catch_unwind(AssertUnwindSafe(|| requests::answer(&method, &params, file)))
                    .unwrap_or_else(|_| Err(Refusal(ErrorCode::InternalError, "a bug".into())))
            }
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn heed(&mut self, note: &Notification) -> Result {
        let named = &note.params["textDocument"];
        let Some(uri) = named["uri"].as_str() else { return Ok(()) };
        let last_change = note.params["contentChanges"].as_array().and_then(|all| all.last());
        let old = match (note.method.as_str(), last_change.unwrap_or(named)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.editions += 1;
                let file = File::new(uri, text, named["version"].clone(), self.editions);
                self.files.insert(uri.to_owned(), file)
            }
            ("textDocument/didClose", _) => {
                self.publish(json!({ "uri": uri, "diagnostics": [] }))?;
                self.files.remove(uri)
            }
            _ => None,
        };
        old.into_iter().flat_map(|mut old| std::mem::take(&mut old.waiting)).try_for_each(
            |(id, _)| {
                let code = ErrorCode::ContentModified as i32;
                self.send(Response::new_err(id, code, "the text has changed".into()))
            },
        )
    }

    fn publish(&mut self, problems: Value) -> Result {
        self.send(Notification::new("textDocument/publishDiagnostics".into(), problems))
    }

    /// Marks the problems of each text that is new, and starts on its verdicts.
    fn review(&mut self) -> Result {
        let fresh = self.files.values_mut().filter_map(|file| {
            catch_unwind(AssertUnwindSafe(|| {
                file.start_remarks(&self.events).then(|| requests::problems(file))
            }))
            .ok()?
        });
        fresh.collect::<Vec<_>>().into_iter().try_for_each(|problems| self.publish(problems))
    }

    fn remark(&mut self, uri: &str, edition: u64, remarks: Vec<Remark>) -> Result {
        let file = self.files.get_mut(uri).filter(|file| file.edition == edition);
        let Some(file) = file else { return Ok(()) };
        let has_problems = remarks.iter().any(|remark| remark.problem.is_some());
        file.remarks = Some(remarks);
        let waiting = std::mem::take(&mut file.waiting);
        if has_problems {
            let problems = requests::problems(file);
            self.publish(problems)?;
        }
        waiting.into_iter().try_for_each(|(id, params)| {
            self.answer(Request { id, method: "textDocument/inlayHint".into(), params })
        })
    }
}
