//! Turns arrays into lists and tuples.

use super::{BranchKind, Builder, Size};
use crate::tighten::scalar::{Count, Number, Scalar};
use crate::tighten::solve::{Arrays, Literal, Set, Term};
use crate::tighten::source::{NodeId, Type};

/// How many items may follow a tuple's own, each length being a tuple type of its own.
const MAX_TAIL: u64 = 8;

impl Builder<'_, '_> {
    pub(super) fn arrays(&mut self, arrays: &Arrays, at: NodeId) -> Vec<BranchKind> {
        let source = self.solver.source;
        let mut count = arrays.count;
        let mut items = Vec::new();
        for position in 0..=arrays.prefix_len() {
            let item = arrays.item(position);
            if count.max.is_some_and(|max| max <= position as u64) || self.solver.is_void(&item) {
                count.restrict(Count::at_most(position as u64));
                break;
            }
            items.push(item);
        }
        let Some(first) = items.first() else {
            return Vec::from_iter((count.min == 0).then(|| self.empty_list(at)));
        };
        if items
            .iter()
            .all(|it| Term::new(source, it) == Term::new(source, first))
        {
            return Vec::from_iter(self.list(first, count, arrays.unique, at));
        }
        // `"items": [X]` is nearly always meant as `"items": X`, which is within it.
        if let [_, rest] = items.as_slice()
            && arrays.prefix_len() == 1
            && Term::new(source, rest).literals().is_empty()
        {
            self.solver.narrow(
                at,
                "only the first item is described",
                "all must be like it",
            );
            return Vec::from_iter(self.list(first, count, arrays.unique, at));
        }
        self.tuples(arrays, count, at)
    }

    fn empty_list(&mut self, at: NodeId) -> BranchKind {
        BranchKind::List {
            item: self.slot(&[Literal::Is(NodeId::NOTHING)], at),
            size: Size::ZERO,
            unique: false,
        }
    }

    fn list(
        &mut self,
        item: &[Literal],
        mut count: Count,
        unique: Option<NodeId>,
        at: NodeId,
    ) -> Option<BranchKind> {
        if let Some(keyword) = unique.filter(|_| !self.is_comparable(item)) {
            self.keep_one(&mut count, keyword);
        }
        let size = self.size(count, self.limits.max_items, "\"maxItems\"", at)?;
        Some(BranchKind::List {
            item: self.slot(item, at),
            size,
            unique: unique.is_some() && size.max > 1,
        })
    }

    /// Whether Rust's equality on the item's type is JSON's.
    fn is_comparable(&mut self, item: &[Literal]) -> bool {
        let solution = self.solver.solve(&Term::new(self.solver.source, item));
        let is_value = |set: &Set| match set {
            Set::Value(Scalar::Null | Scalar::Number(Number::Float(_))) => false,
            set => matches!(set, Set::Value(_)),
        };
        match solution.cases.as_slice() {
            [only] if !matches!(only.set, Set::Value(_)) => {
                only.set.is_within(&[Type::String, Type::Integer])
            }
            cases => cases.iter().all(|case| is_value(&case.set)),
        }
    }

    fn keep_one(&mut self, count: &mut Count, unique: NodeId) {
        let fault = "only a list of strings, of integers or of \"enum\" values can be kept unique";
        if count.min > 1 {
            self.solver.refuse(unique, fault);
        } else if count.max.is_none_or(|max| max > 1) {
            self.solver.narrow(unique, fault, "bounded at 1 item");
        }
        count.restrict(Count::at_most(1));
    }

    /// One tuple for each length.
    fn tuples(&mut self, arrays: &Arrays, mut count: Count, at: NodeId) -> Vec<BranchKind> {
        if let Some(keyword) = arrays.unique {
            self.keep_one(&mut count, keyword);
        }
        let own = count.min.max(arrays.prefix_len() as u64);
        let max = count
            .max
            .filter(|max| max.saturating_sub(own) <= MAX_TAIL)
            .unwrap_or_else(|| {
                self.solver.narrow(
                    at,
                    "more items may follow those listed",
                    format!("bounded at {own}"),
                );
                own
            });
        let mut shapes = Vec::new();
        for len in count.min..=max {
            if !self.solver.spend(
                usize::try_from(len)
                    .unwrap_or(usize::MAX)
                    .saturating_mul(64),
            ) {
                break;
            }
            shapes.extend(match len {
                0 => Some(self.empty_list(at)),
                // A Rust tuple struct of one field is its field, not an array.
                1 => self.list(
                    &arrays.item(0),
                    Count {
                        min: 1,
                        max: Some(1),
                    },
                    None,
                    at,
                ),
                _ => {
                    let slots = (0..len as usize).map(|i| self.slot(&arrays.item(i), at));
                    Some(BranchKind::Tuple(slots.collect()))
                }
            });
        }
        shapes
    }
}
