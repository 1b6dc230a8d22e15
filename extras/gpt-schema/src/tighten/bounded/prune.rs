//! Removes what admits no value, such as a member that must hold itself.

use super::{Bounded, BranchId, BranchKind, Size, Slot};

impl Bounded {
    pub(super) fn prune(&mut self) {
        let inhabited = self.inhabited_branches();
        for union in &mut self.unions {
            union.branches.retain(|id| inhabited[id.0]);
        }
        let unions = &self.unions;
        let is_void = |slot: &Slot| !slot.nullable && unions[slot.union.0].branches.is_empty();
        for branch in &mut self.branches {
            match &mut branch.shape {
                BranchKind::List { item, size, unique } if is_void(item) => {
                    (*size, *unique) = (Size::ZERO, false);
                }
                BranchKind::Map { key, value, .. } if is_void(key) || is_void(value) => {
                    branch.shape = BranchKind::Struct(Vec::new());
                }
                BranchKind::Struct(members) => members.retain(|member| !is_void(&member.slot)),
                _ => {}
            }
        }
    }

    /// A branch has a value once every union that it needs has one.
    fn inhabited_branches(&self) -> Vec<bool> {
        let mut needed_by = vec![Vec::new(); self.unions.len()];
        let mut missing = vec![0; self.branches.len()];
        for (id, branch) in self.branches.iter().enumerate() {
            for slot in needs(&branch.shape)
                .into_iter()
                .filter(|slot| !slot.nullable)
            {
                needed_by[slot.union.0].push(id);
                missing[id] += 1;
            }
        }
        let mut part_of = vec![Vec::new(); self.branches.len()];
        for (union, it) in self.unions.iter().enumerate() {
            it.branches
                .iter()
                .for_each(|&BranchId(id)| part_of[id].push(union));
        }
        let mut found: Vec<_> = (0..missing.len()).filter(|&id| missing[id] == 0).collect();
        while let Some(id) = found.pop() {
            for &union in &part_of[id] {
                for user in std::mem::take(&mut needed_by[union]) {
                    missing[user] -= 1;
                    found.extend((missing[user] == 0).then_some(user));
                }
            }
        }
        missing.into_iter().map(|count| count == 0).collect()
    }
}

/// The slots that every value of a shape fills.
fn needs(shape: &BranchKind) -> Vec<Slot> {
    match shape {
        BranchKind::List { item, size, .. } if size.min > 0 => vec![*item],
        BranchKind::Map { key, value, size } if size.min > 0 => vec![*key, *value],
        BranchKind::Tuple(slots) => slots.clone(),
        BranchKind::Struct(members) => members
            .iter()
            .filter(|it| it.required)
            .map(|it| it.slot)
            .collect(),
        _ => Vec::new(),
    }
}
