//! Finding a hundred short words in any letter case, at about the speed of copying the text.
//!
//! Each position costs one multiplication and one look-up. A regex of the same words is past
//! what its vectorised prefilter takes, and would have to be compiled on every install.

const SLOT_BITS: u32 = 14;
const BLOCK: usize = 16;

/// Words of at least four bytes, each with a value. The rarer those four, the faster the search.
pub struct Anchors<T> {
    /// For the hash of four bytes: 0, or the number of the bucket with the words that start so.
    slots: Box<[u8; 1 << SLOT_BITS]>,
    buckets: Vec<Vec<(&'static str, T)>>,
}

impl<T: Copy> Anchors<T> {
    pub fn new(words: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let mut anchors = Self { slots: Box::new([0; _]), buckets: vec![Vec::new()] };
        for (word, value) in words {
            let head = word.as_bytes().first_chunk().expect("an anchor has four bytes");
            let bucket = &mut anchors.slots[slot(*head)];
            if *bucket == 0 {
                *bucket = anchors.buckets.len().try_into().expect("there are few anchors");
                anchors.buckets.push(Vec::new());
            }
            anchors.buckets[usize::from(*bucket)].push((word, value));
        }
        anchors
    }

    /// The offset and value of each occurrence, in order.
    pub fn find(&self, text: &str) -> Vec<(usize, T)> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        let may_start = |head: &[u8; 4]| self.slots[slot(*head)];
        for start in (0..bytes.len()).step_by(BLOCK) {
            // A block of fixed size is tested without a branch.
            let block = bytes[start..].first_chunk::<{ BLOCK + 3 }>();
            if block.is_none_or(|block| block.array_windows().fold(0, |any, head| any | may_start(head)) != 0) {
                self.confirm(bytes, start, &mut found);
            }
        }
        found
    }

    #[cold]
    fn confirm(&self, bytes: &[u8], start: usize, found: &mut Vec<(usize, T)>) {
        for (at, head) in (start..start + BLOCK).zip(bytes[start..].array_windows()) {
            for (word, value) in &self.buckets[usize::from(self.slots[slot(*head)])] {
                let here = bytes.get(at..at + word.len());
                if here.is_some_and(|here| here.eq_ignore_ascii_case(word.as_bytes())) {
                    found.push((at, *value));
                }
            }
        }
    }
}

fn slot(head: [u8; 4]) -> usize {
    let lower_case = u32::from_le_bytes(head) | 0x2020_2020;
    (lower_case.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_case_up_to_the_last_byte() {
        let anchors = Anchors::new([("curl", 1), ("curly", 2), ("ghp_", 3)]);
        assert_eq!(anchors.find("é CURLy cur ghp_"), [(3, 1), (3, 2), (13, 3)]);
    }
}
