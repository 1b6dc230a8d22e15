//! The page as a tree, and what each edit does to it.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use crate::{Change, Edit, Id, Node};

// The form bounds one change. These bound what many changes add up to.
const MAX_NODES: usize = 500;
const MAX_DEPTH: usize = 12;

/// The page's nodes. They are the form's own type, so a model's tree is grafted on as it is.
#[derive(Serialize, Clone, Default)]
pub struct Document(pub Vec<Node>);

/// Why a change that fits the form does not fit the page as it is now.
#[derive(Debug)]
pub enum Conflict {
    NoSuchId(Id),
    RepeatedId(Id),
    TooLarge,
    TooDeep,
}

impl Document {
    /// The document after the change. This one stays as it is, so a conflict undoes nothing.
    pub fn with(&self, change: Change) -> Result<Self, Conflict> {
        let mut next = self.clone();
        for edit in change.edits {
            next.apply(edit)?;
            if measure(&next.0, 1, &mut HashSet::new())? > MAX_NODES {
                return Err(Conflict::TooLarge);
            }
        }
        Ok(next)
    }

    fn apply(&mut self, edit: Edit) -> Result<(), Conflict> {
        match edit {
            Edit::Append { parent: None, node } => self.0.push(node),
            Edit::Append {
                parent: Some(parent),
                node,
            } => self.element(parent)?.children.push(node),
            Edit::SetText { target, text } => {
                *self.element(target)?.children = vec![Node::Text { text }]
            }
            Edit::SetClasses { target, classes } => *self.element(target)?.classes = classes,
            Edit::InsertBefore { target, node } => {
                let (siblings, index) = self.place(target)?;
                siblings.insert(index, node);
            }
            Edit::Replace { target, node } => {
                let (siblings, index) = self.place(target)?;
                siblings[index] = node;
            }
            Edit::Remove { target } => {
                let (siblings, index) = self.place(target)?;
                siblings.remove(index);
            }
        }
        Ok(())
    }

    fn place(&mut self, id: Id) -> Result<(&mut Vec<Node>, usize), Conflict> {
        find(&mut self.0, &id).ok_or(Conflict::NoSuchId(id))
    }

    fn element(&mut self, id: Id) -> Result<Element<'_>, Conflict> {
        let (siblings, index) = self.place(id)?;
        match &mut siblings[index] {
            Node::Element {
                classes, children, ..
            } => Ok(Element { classes, children }),
            Node::Text { .. } => unreachable!("only elements have ids"),
        }
    }
}

struct Element<'a> {
    classes: &'a mut Vec<crate::Class>,
    children: &'a mut Vec<Node>,
}

/// The list that holds the element with this id, and its index there.
fn find<'a>(nodes: &'a mut Vec<Node>, wanted: &Id) -> Option<(&'a mut Vec<Node>, usize)> {
    let is_wanted =
        |node: &Node| matches!(node, Node::Element { id: Some(id), .. } if id == wanted);
    if let Some(index) = nodes.iter().position(is_wanted) {
        return Some((nodes, index));
    }
    nodes.iter_mut().find_map(|node| match node {
        Node::Element { children, .. } => find(children, wanted),
        Node::Text { .. } => None,
    })
}

/// Counts the nodes, and checks their depth and ids on the way.
fn measure<'a>(
    nodes: &'a [Node],
    depth: usize,
    ids: &mut HashSet<&'a Id>,
) -> Result<usize, Conflict> {
    let mut count = nodes.len();
    for node in nodes {
        if depth > MAX_DEPTH {
            return Err(Conflict::TooDeep);
        }
        if let Node::Element { id, children, .. } = node {
            if let Some(id) = id
                && !ids.insert(id)
            {
                return Err(Conflict::RepeatedId(id.clone()));
            }
            count += measure(children, depth + 1, ids)?;
        }
    }
    Ok(count)
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchId(Id(id)) => write!(f, "no element has the id {id:?}"),
            Self::RepeatedId(Id(id)) => write!(f, "two elements would have the id {id:?}"),
            Self::TooLarge => write!(f, "the page would have more than {MAX_NODES} nodes"),
            Self::TooDeep => write!(f, "the page would be more than {MAX_DEPTH} levels deep"),
        }
    }
}
