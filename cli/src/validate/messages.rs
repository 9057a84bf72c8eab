//! The messages in a file, one at a time: JSON Lines, JSON documents, or an array of messages.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use event_contracts_codegen::model::Avro;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess};
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::avro::{CONTAINER_MAGIC, is_json_form};

const MOST_MEBIBYTES: u64 = 64;
const MOST_BYTES: u64 = MOST_MEBIBYTES << 20;

/// Takes the line that a message starts on and its bytes, or why the rest of the file is not JSON.
pub type OnMessage<'a> = &'a mut dyn FnMut(u64, Result<&[u8], String>) -> io::Result<()>;

/// The same for a contract in Avro, where a file that is not JSON is one datum.
pub fn each_or_datum(mut input: impl Read, avro: &Avro, has_lists: bool, on_message: OnMessage<'_>) -> io::Result<()> {
    let mut head = Vec::new();
    input.by_ref().take(MOST_BYTES + 1).read_to_end(&mut head)?;
    match () {
        () if is_json_form(avro, &head) || head.is_empty() => {
            each(Cursor::new(head).chain(input), has_lists, on_message)
        }
        () if head.starts_with(CONTAINER_MAGIC) => {
            Err(io::Error::other("it is an Avro container file, and not a message"))
        }
        () if head.len() as u64 > MOST_BYTES => Err(too_large(1)),
        () => on_message(1, Ok(&head)),
    }
}

/// Where `arrays_are_lists`, the items of an outermost array are the messages.
pub fn each(input: impl Read, arrays_are_lists: bool, on_message: OnMessage<'_>) -> io::Result<()> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut input = BufReader::with_capacity(1 << 16, text);
    let (first_byte, blank_lines) = skip_space(&mut input)?;
    let (mut head, first_line) = (Vec::new(), 1 + blank_lines);
    let is_list = first_byte == Some(b'[') && arrays_are_lists;
    let has_lines = !is_list && starts_like_lines(&mut input, &mut head, first_line)?;
    let input = Cursor::new(head).chain(input);
    if has_lines {
        each_line(input, first_line, on_message)
    } else {
        each_document(input, first_line, arrays_are_lists, on_message)
    }
}

/// Gives the next other byte, and how many lines ended before it.
fn skip_space(input: &mut impl BufRead) -> io::Result<(Option<u8>, u64)> {
    let mut lines = 0;
    loop {
        match input.fill_buf()?.first().copied() {
            Some(byte) if byte.is_ascii_whitespace() => lines += u64::from(byte == b'\n'),
            next => return Ok((next, lines)),
        }
        input.consume(1);
    }
}

/// Whether the first line is a whole message, or is a broken one with a whole one after it.
fn starts_like_lines(input: &mut impl BufRead, head: &mut Vec<u8>, line: u64) -> io::Result<bool> {
    read_line(input, head, line)?;
    let mut values = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => return Ok(!matches!(values.next(), Some(Ok(_)))),
        _ if head.trim_ascii() == b"[" => return Ok(false),
        _ => {}
    }
    let start = head.len();
    read_line(input, head, line + 1)?;
    Ok(head[start..].starts_with(b"{") && serde_json::from_slice::<IgnoredAny>(&head[start..]).is_ok())
}

fn read_line(input: &mut impl BufRead, buffer: &mut Vec<u8>, line: u64) -> io::Result<usize> {
    let length = input.take(MOST_BYTES + 1).read_until(b'\n', buffer)?;
    if length as u64 > MOST_BYTES { Err(too_large(line)) } else { Ok(length) }
}

fn too_large(line: u64) -> io::Error {
    io::Error::other(format!("the message at line {line} is larger than the limit of {MOST_MEBIBYTES} MiB"))
}

fn each_line(mut input: impl BufRead, mut line: u64, on_message: OnMessage<'_>) -> io::Result<()> {
    let mut buffer = Vec::new();
    while read_line(&mut input, &mut buffer, line)? > 0 {
        if !buffer.trim_ascii().is_empty() {
            on_message(line, Ok(buffer.trim_ascii_end()))?;
        }
        buffer.clear();
        line += 1;
    }
    Ok(())
}

/// How far the parser has read, which it does not say itself.
struct Position {
    line: Cell<u64>,
    bytes_in_message: Cell<u64>,
}

impl Position {
    fn deliver(&self, message: &RawValue, on_message: OnMessage<'_>) -> io::Result<()> {
        let json = message.get();
        self.bytes_in_message.set(0);
        on_message(self.line.get() - json.matches('\n').count() as u64, Ok(json.as_bytes()))
    }
}

struct Counted<'a, R>(R, &'a Position);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (length, Position { line, bytes_in_message }) = (self.0.read(buffer)?, self.1);
        line.update(|line| line + buffer[..length].iter().filter(|byte| **byte == b'\n').count() as u64);
        bytes_in_message.update(|bytes| bytes + length as u64);
        if bytes_in_message.get() > MOST_BYTES { Err(too_large(line.get())) } else { Ok(length) }
    }
}

fn each_document(mut input: impl BufRead, line: u64, has_lists: bool, on_message: OnMessage<'_>) -> io::Result<()> {
    let position = &Position { line: Cell::new(line), bytes_in_message: Cell::new(0) };
    while let (Some(first_byte), lines) = skip_space(&mut input)? {
        position.line.update(|line| line + lines);
        let mut parser = serde_json::Deserializer::from_reader(Counted(&mut input, position));
        let mut delivered = Ok(());
        let parsed = if first_byte == b'[' && has_lists {
            parser.deserialize_seq(List { position, on_message, delivered: &mut delivered })
        } else {
            Box::<RawValue>::deserialize(&mut parser).map(|message| delivered = position.deliver(&message, on_message))
        };
        delivered?;
        match parsed {
            Ok(()) => {}
            Err(cause) if cause.classify() == Category::Io => return Err(cause.into()),
            Err(cause) => {
                let cause = cause.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                return on_message(position.line.get(), Err(format!("{cause}; nothing after it was read")));
            }
        }
    }
    Ok(())
}

struct List<'a> {
    position: &'a Position,
    on_message: OnMessage<'a>,
    delivered: &'a mut io::Result<()>,
}

impl<'de> de::Visitor<'de> for List<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of messages")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while self.delivered.is_ok()
            && let Some(message) = items.next_element::<Box<RawValue>>()?
        {
            *self.delivered = self.position.deliver(&message, self.on_message);
        }
        Ok(())
    }
}
