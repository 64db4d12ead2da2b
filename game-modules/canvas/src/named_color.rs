//! Colours as cvars give them.

/// A colour by name, as a rail's number (bits for blue, green and red) or as `RRGGBB`. Anything else is white.
pub fn parse_color(text: &[u8]) -> [u8; 4] {
    const NAMES: [&str; 7] = ["blue", "green", "cyan", "red", "magenta", "yellow", "white"];
    let text = str::from_utf8(text).unwrap_or_default().trim().trim_start_matches('#');
    if let Some(rgb) = u32::from_str_radix(text, 16).ok().filter(|_| text.len() == 6) {
        return (rgb << 8 | 255).to_be_bytes();
    }
    let named = (1..).zip(NAMES).find_map(|(bits, name)| name.eq_ignore_ascii_case(text).then_some(bits));
    let bits = named.or(text.parse().ok()).filter(|bits| (1..=7).contains(bits)).unwrap_or(7);
    [4, 2, 1, 7].map(|bit| if bits & bit != 0 { 255 } else { 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_a_name_a_number_or_hexadecimal() {
        let colors = ["Green", "4", "#ff8000", "000001", "9", ""].map(|text| parse_color(text.as_bytes()));
        let expected = [[0, 255, 0], [255, 0, 0], [255, 128, 0], [0, 0, 1], [255; 3], [255; 3]];
        assert_eq!(colors, expected.map(|[red, green, blue]| [red, green, blue, 255]));
    }
}
