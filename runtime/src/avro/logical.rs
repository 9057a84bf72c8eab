//! [`Read`] and [`Write`] for bytes and the logical types. Another unit or scale is converted exactly, or refused.

use event_contracts_base::avro::{Action, Kind, Logical, Step, Type, Unit, decimal};

use super::decoder::{Decoder, Read, refusal};
use super::encoder::{Encoder, Write, unlike};
use super::values::{Bytes, DAY, Decimal, LocalTimestamp, Time};
use crate::rules::parse_uuid;
use crate::{BrokenRule, Date, Error, Timestamp, Uuid};

macro_rules! logical {
    ($($type:ty: |$decoder:ident, $step:ident| $read:expr, |$value:ident, $encoder:ident, $ty:pat_param| $write:expr;)*) => {$(
        impl Read for $type {
            fn read<'a>($decoder: &mut Decoder<'a>, $step: &'a Step) -> Result<Self, Error> {
                $read
            }
        }

        impl Write for $type {
            fn write<'a>(&self, $encoder: &mut Encoder<'a>, $ty: &'a Type) -> Result<(), Error> {
                let $value = self;
                $write
            }
        }
    )*};
}

logical! {
    Bytes: |decoder, step| Ok(decoder.bytes(step)?.into()), |bytes, encoder, ty| encoder.bytes(bytes, ty);
    Uuid: |decoder, step| read_uuid(decoder, step), |id, encoder, ty| write_uuid(id, encoder, ty);
    Date: |decoder, step| date(decoder.integer(step)?), |date, encoder, ty| date.epoch_day().write(encoder, ty);
    Time: |decoder, step| {
            let (seconds, nanos) = read_time(decoder, step)?;
            Time::of_day(seconds, nanos).ok_or_else(|| Error::new(BrokenRule::Format, "a time within a day"))
        },
        |time, encoder, ty| write_time(time.second_of_day(), time.nanosecond(), encoder, ty);
    Timestamp: |decoder, step| read_local(decoder, step).map(LocalTimestamp::in_utc),
        |time, encoder, ty| {
            let (seconds, nanos) = time.unix_parts().ok_or_else(|| too_fine(Unit::Nanos))?;
            write_time(seconds, nanos, encoder, ty)
        };
    LocalTimestamp: |decoder, step| read_local(decoder, step),
        |local, encoder, ty| {
            write_time(local.date.epoch_day() * DAY + local.time.second_of_day(), local.time.nanosecond(), encoder, ty)
        };
    Decimal: |decoder, step| read_decimal(decoder, step), |decimal, encoder, ty| write_decimal(*decimal, encoder, ty);
}

fn read_uuid(decoder: &mut Decoder<'_>, step: &Step) -> Result<Uuid, Error> {
    if let Action::Fixed(16) = step.action {
        return decoder.array().map(Uuid::from_bytes);
    }
    parse_uuid(decoder.text(step)?)
}

fn write_uuid(id: &Uuid, encoder: &mut Encoder<'_>, ty: &Type) -> Result<(), Error> {
    match ty.kind {
        Kind::String => encoder.text(id.hyphenated().encode_lower(&mut Uuid::encode_buffer())),
        _ => encoder.bytes(id.as_bytes(), ty)?,
    }
    Ok(())
}

fn date(day: i64) -> Result<Date, Error> {
    Date::from_epoch_day(day).ok_or_else(|| Error::new(BrokenRule::Format, "a date in the years 0 to 9999"))
}

fn unit(logical: Option<Logical>) -> Option<Unit> {
    match logical? {
        Logical::Time(unit) | Logical::Timestamp(unit) | Logical::LocalTimestamp(unit) => Some(unit),
        _ => None,
    }
}

#[cold]
fn too_fine(unit: Unit) -> Error {
    Error::new(BrokenRule::Format, format_args!("a time with at most {} digits in its fraction", unit as u8))
}

/// A time as a count of a unit, if that is exact.
#[inline]
fn count(seconds: i64, nanos: u32, unit: Unit) -> Result<i64, Error> {
    let (per_second, fraction) = match unit {
        Unit::Millis => (1000, nanos / 1_000_000),
        Unit::Micros => (1_000_000, nanos / 1000),
        Unit::Nanos => (1_000_000_000, nanos),
    };
    if fraction * unit.nanos() != nanos {
        return Err(too_fine(unit));
    }
    let count = i128::from(seconds) * per_second + i128::from(fraction);
    count.try_into().map_err(|_| Error::new(BrokenRule::Format, "a time whose count fits 64 bits"))
}

/// Seconds and nanoseconds.
#[inline]
fn read_time(decoder: &mut Decoder<'_>, step: &Step) -> Result<(i64, u32), Error> {
    let Some((written, wanted)) = unit(step.written_as).zip(unit(step.read_as)) else { return Err(refusal(step)) };
    let (seconds, nanos) = written.split(decoder.integer(step)?);
    if written != wanted {
        count(seconds, nanos, wanted)?;
    }
    Ok((seconds, nanos))
}

#[inline]
fn read_local(decoder: &mut Decoder<'_>, step: &Step) -> Result<LocalTimestamp, Error> {
    let (seconds, nanos) = read_time(decoder, step)?;
    let time = Time::of_day(seconds.rem_euclid(DAY), nanos).unwrap_or_default();
    Ok(LocalTimestamp { date: date(seconds.div_euclid(DAY))?, time })
}

#[inline]
fn write_time(seconds: i64, nanos: u32, encoder: &mut Encoder<'_>, ty: &Type) -> Result<(), Error> {
    encoder.long(count(seconds, nanos, unit(ty.logical).ok_or_else(|| unlike(ty))?)?);
    Ok(())
}

/// A decimal that a type holds exactly. It has the type's scale, unless its digits would then overflow.
fn fitted(decimal: Option<Decimal>, precision: u16, scale: u16) -> Result<Decimal, Error> {
    let fits = |own: &Decimal| {
        let room = scale.checked_sub(own.scale()).map(|zeros| precision - zeros);
        room.is_some_and(|room| {
            10_u128.checked_pow(room.into()).is_none_or(|limit| own.unscaled().unsigned_abs() < limit)
        })
    };
    decimal.map(|own| own.with_scale(scale).unwrap_or(own)).filter(fits).ok_or_else(|| {
        let significant = if precision > Decimal::MAX_DIGITS { ", of which at most 38 are significant" } else { "" };
        let expected = format_args!("a decimal of at most {precision} digits, {scale} after the point{significant}");
        Error::new(BrokenRule::Format, expected)
    })
}

fn read_decimal(decoder: &mut Decoder<'_>, step: &Step) -> Result<Decimal, Error> {
    let (Some(Logical::Decimal { scale: written, .. }), Some(Logical::Decimal { precision, scale })) =
        (step.written_as, step.read_as)
    else {
        return Err(refusal(step));
    };
    fitted(
        decimal::from_bytes(decoder.bytes(step)?, written).map(|(unscaled, own)| Decimal::new(unscaled, own)),
        precision,
        scale,
    )
}

fn write_decimal(value: Decimal, encoder: &mut Encoder<'_>, ty: &Type) -> Result<(), Error> {
    let Some(Logical::Decimal { precision, scale }) = ty.logical else { return Err(unlike(ty)) };
    let value = fitted(Some(value), precision, scale)?;
    let digits = match scale - value.scale() {
        0 => &value.unscaled().to_be_bytes()[..],
        zeros => &decimal::widened(value.unscaled(), zeros).ok_or_else(|| unlike(ty))?,
    };
    let digits = decimal::shortest(digits);
    let Kind::Fixed(size) = ty.kind else { return encoder.bytes(digits, ty) };
    let padding = size.checked_sub(digits.len()).ok_or_else(|| unlike(ty))?;
    (0..padding).for_each(|_| encoder.raw(&[(value.unscaled() >> 127) as u8]));
    encoder.raw(digits);
    Ok(())
}
