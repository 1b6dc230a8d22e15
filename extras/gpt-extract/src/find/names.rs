//! The names by which a value is told from other JSON in a reply.

use gpt_form::Id;
use gpt_form::plan::{Container, Members, Plan};

/// The objects that may stand in the place `id`, or in a list there.
fn objects_near(plan: &Plan, id: Id) -> impl Iterator<Item = &Container> {
    let places = [id].into_iter().chain(plan.first_items(id));
    places
        .flat_map(|id| &plan.slot(id).objects)
        .map(|&it| &plan.containers[it])
}

/// Whether one of those objects has a member of just this name.
pub(super) fn is_member_name(plan: &Plan, id: Id, name: &str) -> bool {
    let mut structs = objects_near(plan, id).filter_map(Container::members);
    structs.any(|it| it.names.find(name.as_bytes()).is_some())
}

/// Whether one of them has it in any spelling, or is a map.
pub(super) fn knows_name(plan: &Plan, id: Id, name: &str) -> bool {
    let knows = |it: &Members| it.names.loosely(name).is_some();
    objects_near(plan, id).any(|it| it.members().is_none_or(knows))
}

/// Whether the place `id` has objects of one member, whose name tells them apart.
pub(super) fn has_named_variants(plan: &Plan, id: Id) -> bool {
    let (slot, is_single) = (plan.slot(id), |&it: &usize| {
        (plan.containers[it].min, plan.containers[it].max) == (1, 1)
    });
    let has_others = slot.objects.len() > 1 || !slot.words.is_empty();
    has_others && !slot.objects.is_empty() && slot.objects.iter().all(is_single)
}
