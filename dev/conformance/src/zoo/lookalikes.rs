//! Types that look alike to a macro, and unions whose branches look alike to a reader.

roots!(Twins, Ladder, Maze);

/// Names the types that [`twins!`](crate::twins) defines.
pub trait Twin<const N: usize> {
    /// One of them.
    type Type;
}

/// Defines types of one name and one text, at one place. Only what their names resolve to differs.
#[macro_export]
macro_rules! twins {
    ($owner:ty: $($n:literal => $max:literal, $inner:ty;)*) => {$(
        const _: () = {
            const MAX: u8 = $max;
            type Inner = $inner;

            #[derive($crate::deps::gpt_runtime::Form, $crate::deps::serde::Serialize)]
            #[form(crate = conformance::deps::gpt_runtime, depth = 2)]
            #[serde(crate = "conformance::deps::serde")]
            pub struct Same(#[form(range = ..=MAX)] u8, Option<Box<Same>>, Inner);

            impl $crate::zoo::lookalikes::Twin<$n> for $owner {
                type Type = Same;
            }
        };
    )*};
}

struct Here;

type Nth<const N: usize> = <Here as Twin<N>>::Type;

type Four<T> = Rung<Rung<Rung<Rung<T>>>>;

twins!(Here: 0 => 9, bool; 1 => 200, bool; 2 => 9, Nth<0>; 3 => 9, Nth<1>;);

forms! {
    #[form(root)]
    enum Twins { A(Nth<0>), B(Nth<1>), C(Nth<2>), D(Nth<3>), E(super::recursion::Tree<Nth<0>>), F(super::recursion::Tree<Nth<1>>) }

    #[form(root)]
    struct Ladder(Four<Four<u8>>);

    /// One value is tried at different levels of its type, so what is known of it at one says nothing of another.
    #[form(root, depth = 9)]
    #[serde(untagged)]
    enum Maze {
        End(bool),
        Twice { x: Again, a: bool },
        Once { x: Box<Maze>, b: bool },
    }

    #[form(depth = 3)]
    struct Again(Box<Maze>);
}

/// Both branches read all of `x` before they differ.
#[derive(gpt_runtime::Form, serde::Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "descriptions are tested elsewhere")]
pub enum Rung<T> {
    A { x: T, a: bool },
    B { x: T, b: bool },
}
