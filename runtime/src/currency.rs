//! Currency codes and their ISO 4217 exponents.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A currency code. Codes outside ISO 4217, such as `USDC`, are kept as they are.
#[derive(Clone)]
pub struct Currency {
    code: Cow<'static, str>,
    /// A code that a contract's list lacks may be relayed, but not made up by a producer.
    pub(crate) was_read: bool,
}

/// ISO 4217 codes by exponent. The most traded come first, since reading looks codes up in order.
const ISO_4217: [(u32, &str); 4] = [
    (
        2,
        "USD EUR GBP CHF CAD AUD CNY SEK NOK DKK PLN INR BRL MXN SGD HKD NZD ZAR AED AFN ALL AMD ANG AOA ARS AWG AZN \
         BAM BBD BDT BGN BMD BND BOB BOV BSD BTN BWP BYN BZD CDF CHE CHW COP COU CRC CUP CVE CZK DOP DZD EGP ERN ETB \
         FJD FKP GEL GHS GIP GMD GTQ GYD HNL HTG HUF IDR ILS IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD \
         MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXV MYR MZN NAD NGN NIO NPR PAB PEN PGK PHP PKR QAR RON RSD RUB SAR \
         SBD SCR SDG SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USN UYU UZS VED VES WST \
         XCD XCG YER ZMW ZWG ",
    ),
    (0, "JPY KRW BIF CLP DJF GNF ISK KMF PYG RWF UGX UYI VND VUV XAF XOF XPF "),
    (3, "BHD IQD JOD KWD LYD OMR TND "),
    (4, "CLF UYW "),
];

fn listed(code: &str) -> Option<(u32, &'static str)> {
    let &[a, b, c] = code.as_bytes() else { return None };
    ISO_4217.iter().find_map(|&(exponent, codes)| {
        let at = 4 * codes.as_bytes().as_chunks::<4>().0.iter().position(|entry| *entry == [a, b, c, b' '])?;
        Some((exponent, codes.get(at..at + 3)?))
    })
}

impl Currency {
    /// The currency with this code. The contract's own rules apply when it is written.
    pub fn new(code: &str) -> Self {
        let code = listed(code).map_or_else(|| Cow::Owned(code.to_owned()), |(_, code)| Cow::Borrowed(code));
        Self { code, was_read: false }
    }

    pub(crate) fn read(code: &str) -> Self {
        Self { was_read: true, ..Self::new(code) }
    }

    /// The code.
    pub fn as_str(&self) -> &str {
        &self.code
    }

    /// The number of minor-unit digits in ISO 4217: 2 for `EUR`, 0 for `JPY`, `None` if unlisted.
    pub fn exponent(&self) -> Option<u32> {
        listed(&self.code).map(|(exponent, _)| exponent)
    }
}

impl From<&str> for Currency {
    fn from(code: &str) -> Self {
        Self::new(code)
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.code)
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code.fmt(f)
    }
}

impl PartialEq for Currency {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl PartialEq<&str> for Currency {
    fn eq(&self, other: &&str) -> bool {
        self.code == *other
    }
}

impl Eq for Currency {}

impl PartialOrd for Currency {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Currency {
    fn cmp(&self, other: &Self) -> Ordering {
        self.code.cmp(&other.code)
    }
}

impl Hash for Currency {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code.hash(state);
    }
}

impl serde::Serialize for Currency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.code)
    }
}

crate::__deserialize!(Currency);
