//! [`Read`] and [`Write`] for Avro's primitive types, and for arrays, maps and null.

use event_contracts_base::avro::{Action, Kind, Step, Type};

use super::decoder::{Decoder, Read, refusal};
use super::encoder::{Encoder, Write};
use crate::read::incomplete;
use crate::{Currency, Error, Map, Money};

/// The most memory that is reserved for an array before its items are read. Its count may be false.
const RESERVED_BYTES: usize = 4096;

macro_rules! scalars {
    ($($type:ty: |$decoder:pat_param, $step:ident| $read:expr, |$value:pat_param, $encoder:pat_param| $write:expr;)*) => {$(
        impl Read for $type {
            #[inline(always)]
            fn read<'a>($decoder: &mut Decoder<'a>, $step: &'a Step) -> Result<Self, Error> {
                $read
            }
        }

        impl Write for $type {
            #[inline(always)]
            fn write<'a>(&self, $encoder: &mut Encoder<'a>, _: &'a Type) -> Result<(), Error> {
                let $value = self;
                $write;
                Ok(())
            }
        }
    )*};
}

scalars! {
    bool: |decoder, step| if let Action::Boolean = step.action { decoder.boolean() } else { Err(refusal(step)) },
        |value, encoder| encoder.raw(&[(*value).into()]);
    i32: |decoder, step| if let Action::Int = step.action { decoder.int() } else { Err(refusal(step)) },
        |value, encoder| encoder.long((*value).into());
    i64: |decoder, step| decoder.integer(step), |value, encoder| encoder.long(*value);
    f32: |decoder, step| match step.action {
            Action::Float => decoder.array().map(f32::from_le_bytes),
            _ => decoder.integer(step).map(|integer| integer as f32),
        },
        |value, encoder| encoder.raw(&value.to_le_bytes());
    f64: |decoder, step| match step.action {
            Action::Double => decoder.array().map(f64::from_le_bytes),
            Action::Float => decoder.array().map(|bytes| f32::from_le_bytes(bytes).into()),
            _ => decoder.integer(step).map(|integer| integer as f64),
        },
        |value, encoder| encoder.raw(&value.to_le_bytes());
    String: |decoder, step| decoder.text(step).map(str::to_owned), |text, encoder| encoder.text(text);
}

impl Read for () {
    fn read<'a>(_: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        if let Action::Null = step.action { Ok(()) } else { Err(refusal(step)) }
    }
}

impl Write for () {
    fn write<'a>(&self, _: &mut Encoder<'a>, _: &'a Type) -> Result<(), Error> {
        Ok(())
    }

    fn variant(&self) -> Option<usize> {
        None
    }
}

impl<T: Read> Read for Option<T> {
    #[inline(always)]
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        if let Action::Null = step.action { Ok(None) } else { T::read(decoder, step).map(Some) }
    }
}

impl<T: Write> Write for Option<T> {
    #[inline(always)]
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error> {
        match self {
            Some(value) => value.write(encoder, ty),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn variant(&self) -> Option<usize> {
        self.as_ref()?.variant()
    }
}

impl<T: Read> Read for Box<T> {
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        T::read(decoder, step).map(Self::new)
    }
}

impl<T: Write> Write for Box<T> {
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error> {
        T::write(self, encoder, ty)
    }

    fn variant(&self) -> Option<usize> {
        T::variant(self)
    }
}

impl<T: Read> Read for Vec<T> {
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        let Action::Array(item) = step.action else { return Err(refusal(step)) };
        decoder.enter()?;
        let mut count = decoder.block()?;
        let mut items = Self::with_capacity(count.min(RESERVED_BYTES / size_of::<T>().max(1)));
        while count > 0 {
            for _ in 0..count {
                match decoder.value(item) {
                    Ok(item) => items.push(item),
                    Err(error) => return Err(error.under(items.len())),
                }
            }
            count = decoder.block()?;
        }
        decoder.leave();
        Ok(items)
    }
}

impl<T: Write> Write for Vec<T> {
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error> {
        let item = encoder.begin_items(ty, self.len())?;
        for (at, value) in self.iter().enumerate() {
            encoder.value(value, item).map_err(|error| error.under(at))?;
        }
        encoder.end_items();
        Ok(())
    }
}

/// An error has this in place of a map's key, which may be sensitive.
pub(super) const ANY_KEY: &str = "*";

impl<T: Read> Read for Map<T> {
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        let (Action::Map(item), mut entries) = (&step.action, Self::new()) else { return Err(refusal(step)) };
        decoder.enter()?;
        while let count @ 1.. = decoder.block()? {
            for _ in 0..count {
                let key = decoder.key()?.to_owned();
                if entries.insert(key, decoder.value(*item).map_err(|error| error.under(ANY_KEY))?).is_some() {
                    return Err(Error::repeated(ANY_KEY));
                }
            }
        }
        decoder.leave();
        Ok(entries)
    }
}

impl<T: Write> Write for Map<T> {
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error> {
        let item = encoder.begin_items(ty, self.len())?;
        for (key, value) in self {
            encoder.text(key);
            encoder.value(value, item).map_err(|error| error.under(ANY_KEY))?;
        }
        encoder.end_items();
        Ok(())
    }
}

impl Read for Currency {
    #[inline]
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        if let Action::Enum(_) = step.action {
            let symbol = decoder.symbol(step)?;
            return Ok(if symbol.position.is_some() { Self::new(&symbol.name) } else { Self::unlisted(&symbol.name) });
        }
        decoder.text(step).map(Self::new)
    }
}

impl Write for Currency {
    #[inline]
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error> {
        match ty.kind {
            Kind::String => encoder.text(self.as_str()),
            _ => encoder.symbol(self.as_str(), ty)?,
        }
        Ok(())
    }
}

/// Its two fields may stand in either order.
const CURRENCY: &str = "currency";

impl Read for Money {
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        let (mut amount_minor, mut currency) = (None, None);
        for field in decoder.fields(step)? {
            match field.position {
                0 | 1 if field.name == CURRENCY => currency = Some(decoder.field(field)?),
                0 | 1 => amount_minor = Some(decoder.field(field)?),
                _ => decoder.skip_field(field)?,
            }
        }
        decoder.leave();
        let (amount_minor, currency) = amount_minor.zip(currency).ok_or_else(incomplete)?;
        Ok(Self { amount_minor, currency })
    }
}

impl Write for Money {
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error> {
        for field in encoder.fields::<2>(ty)? {
            match field.name == CURRENCY {
                true => encoder.field(&self.currency, field)?,
                false => encoder.field(&self.amount_minor, field)?,
            }
        }
        encoder.leave();
        Ok(())
    }
}
