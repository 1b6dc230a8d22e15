//! Dates and times. One grammar serves every library, since their own parsers take more than a form says.

use super::formats::{DATE, INSTANT, LOCAL, TIME};
use super::formatted::formatted_form;

/// The number that `digits` spells, if it is below `limit`.
fn number(digits: &str, limit: u32) -> Option<u32> {
    digits
        .bytes()
        .all(|digit| digit.is_ascii_digit())
        .then(|| digits.parse().ok())
        .flatten()
        .filter(|&n| n < limit)
}

/// A year, a month and a day. The library says whether they are a date.
fn date(text: &str) -> Option<(u32, u32, u32)> {
    let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes() else {
        return None;
    };
    Some((
        number(&text[..4], 10_000)?,
        number(&text[5..7], 13)?,
        number(&text[8..], 32)?,
    ))
}

/// An hour, a minute, a second and nanoseconds.
fn time(text: &str) -> Option<(u32, u32, u32, u32)> {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let [_, _, b':', _, _, b':', _, _] = clock.as_bytes() else {
        return None;
    };
    let scale = 10_u32.pow(9_usize.checked_sub(fraction.len())? as u32);
    let nanoseconds = number(fraction, u32::MAX)? * scale;
    Some((
        number(&clock[..2], 24)?,
        number(&clock[3..5], 60)?,
        number(&clock[6..], 60)?,
        nanoseconds,
    ))
}

/// A local date and time, and its offset in seconds.
fn instant(text: &str) -> Option<(&str, i32)> {
    if text.starts_with("9999") {
        return None;
    }
    if let Some(local) = text.strip_suffix(['Z', 'z']) {
        return Some((local, 0));
    }
    let (local, offset) = text.split_at_checked(text.len().checked_sub(6)?)?;
    let [sign @ (b'+' | b'-'), _, _, b':', _, _] = offset.as_bytes() else {
        return None;
    };
    let seconds =
        (number(&offset[1..3], 24)? * 3600 + number(&offset[4..], 60)? * 60).cast_signed();
    Some((local, if *sign == b'-' { -seconds } else { seconds }))
}

#[cfg(feature = "jiff")]
mod with_jiff {
    use jiff::civil::{Date, DateTime, Time};
    use jiff::tz::Offset;

    fn date(text: &str) -> Option<Date> {
        let (year, month, day) = super::date(text)?;
        Date::new(year as i16, month as i8, day as i8).ok()
    }

    fn time(text: &str) -> Option<Time> {
        let (hour, minute, second, nanoseconds) = super::time(text)?;
        Time::new(
            hour as i8,
            minute as i8,
            second as i8,
            nanoseconds.cast_signed(),
        )
        .ok()
    }

    fn local(text: &str) -> Option<DateTime> {
        let (day, clock) = text.split_once(['T', 't'])?;
        Some(date(day)?.to_datetime(time(clock)?))
    }

    fn instant(text: &str) -> Option<jiff::Timestamp> {
        let (text, offset) = super::instant(text)?;
        Offset::from_seconds(offset)
            .ok()?
            .to_timestamp(local(text)?)
            .ok()
    }

    super::formatted_form!(Date, super::DATE, date);
    super::formatted_form!(Time, super::TIME, time);
    super::formatted_form!(DateTime, super::LOCAL, local);
    super::formatted_form!(jiff::Timestamp, super::INSTANT, instant);
}

#[cfg(feature = "chrono04")]
mod with_chrono {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};

    fn date(text: &str) -> Option<NaiveDate> {
        let (year, month, day) = super::date(text)?;
        NaiveDate::from_ymd_opt(year.cast_signed(), month, day)
    }

    fn time(text: &str) -> Option<NaiveTime> {
        let (hour, minute, second, nanoseconds) = super::time(text)?;
        NaiveTime::from_hms_nano_opt(hour, minute, second, nanoseconds)
    }

    fn local(text: &str) -> Option<NaiveDateTime> {
        let (day, clock) = text.split_once(['T', 't'])?;
        Some(date(day)?.and_time(time(clock)?))
    }

    fn instant(text: &str) -> Option<DateTime<FixedOffset>> {
        let (text, offset) = super::instant(text)?;
        local(text)?
            .and_local_timezone(FixedOffset::east_opt(offset)?)
            .single()
    }

    super::formatted_form!(NaiveDate, super::DATE, date);
    super::formatted_form!(NaiveTime, super::TIME, time);
    super::formatted_form!(NaiveDateTime, super::LOCAL, local);
    super::formatted_form!(DateTime<FixedOffset>, super::INSTANT, instant);
    super::formatted_form!(DateTime<Utc>, super::INSTANT, |text| instant(text)
        .map(|instant| instant.to_utc()));
}
