//! The reader never touches a byte outside the body. Here such a byte is on a page that faults.

#![expect(unsafe_code, reason = "guard pages need `mmap`")]

use std::{ptr, slice};

use conformance::{Json, Layout, Trial, zoo};
use fastrand::Rng;
use gpt_runtime::check_json;

/// Memory with an unreadable page on each side. It is never unmapped.
fn guarded() -> &'static mut [u8] {
    // A multiple of every usual page size.
    const SIZE: usize = 1 << 16;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
    // SAFETY: the mapping is new and ours alone, and the slice is its middle third, made writable.
    unsafe {
        let mapping = libc::mmap(ptr::null_mut(), 3 * SIZE, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(mapping, libc::MAP_FAILED);
        let middle = mapping.byte_add(SIZE);
        assert_eq!(
            libc::mprotect(middle, SIZE, libc::PROT_READ | libc::PROT_WRITE),
            0
        );
        slice::from_raw_parts_mut(middle.cast(), SIZE)
    }
}

#[test]
fn bodies_and_their_prefixes_at_each_edge_of_a_page() {
    let memory = guarded();
    let rng = &mut Rng::with_seed(1);
    for subject in zoo::subjects() {
        let trial = Trial::new(subject);
        let verdicts = |body: &[u8]| {
            (
                (subject.check)(body),
                (subject.decode)(body).err(),
                check_json(body, Json::MAX_DEPTH),
            )
        };
        for layout in [
            Layout::Compact,
            Layout::Compact,
            Layout::Pretty,
            Layout::TagLast,
            Layout::Wild,
        ] {
            let whole = trial.sample(layout, rng).into_bytes();
            for len in (0..=whole.len()).filter(|len| len % 7 == 0 || whole.len() - len < 100) {
                let expected = verdicts(&whole[..len]);
                for start in [0, memory.len() - len] {
                    let body = &mut memory[start..start + len];
                    body.copy_from_slice(&whole[..len]);
                    assert_eq!(verdicts(body), expected, "{}", body.escape_ascii());
                }
            }
        }
    }
}

/// The reader takes a body's end from a copy. Spaces after the body move that seam through each of its last tokens.
#[test]
fn no_token_is_misread_across_the_seam() {
    let rng = &mut Rng::with_seed(1);
    for subject in zoo::subjects() {
        let trial = Trial::new(subject);
        for layout in [Layout::Compact, Layout::Pretty, Layout::Escaped] {
            let sound = trial.sample(layout, rng).into_bytes();
            let mut spoilt = sound.clone();
            spoilt[sound.len().saturating_sub(rng.usize(1..80))] = rng.u8(..128);
            for mut body in [sound, spoilt] {
                let verdicts = |body: &[u8]| {
                    // A hashed collection is written in any order.
                    let mut value = (subject.decode)(body).ok();
                    value.iter_mut().for_each(|bytes| bytes.sort_unstable());
                    ((subject.check)(body).is_ok(), value)
                };
                let expected = verdicts(&body);
                for _ in 0..96 {
                    body.push(b' ');
                    assert_eq!(verdicts(&body), expected, "{}", body.escape_ascii());
                }
            }
        }
    }
}
