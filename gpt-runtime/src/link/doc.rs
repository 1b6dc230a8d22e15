//! Descriptions that a macro makes, whose text the derive never sees.

/// What stands between the quotes of the JSON string of all `parts`, and its length. Call it with no
/// room to learn that. Carriage returns are left out, so that a form is the same in every checkout.
pub const fn escape<const N: usize>(mut parts: &[&str]) -> ([u8; N], usize) {
    const HEX: &[u8] = b"0123456789abcdef";
    let (mut json, mut len) = ([0; N], 0);
    while let [part, later @ ..] = parts {
        let mut bytes = part.as_bytes();
        while let [byte, rest @ ..] = bytes {
            let mut escaped: &[u8] = match *byte {
                b'\r' => b"",
                b'\n' => br"\n",
                b'\t' => br"\t",
                b'"' | b'\\' => &[b'\\', *byte],
                ..b' ' => &[
                    b'\\',
                    b'u',
                    b'0',
                    b'0',
                    b'0' + *byte / 16,
                    HEX[*byte as usize % 16],
                ],
                _ => &[*byte],
            };
            while let [byte, rest @ ..] = escaped {
                if len < N {
                    json[len] = *byte;
                }
                (escaped, len) = (rest, len + 1);
            }
            bytes = rest;
        }
        parts = later;
    }
    (json, len)
}
