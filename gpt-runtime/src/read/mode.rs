//! `check` and `decode` are one reader, compiled twice.

use std::convert::Infallible;

/// Whether a reader builds what it reads.
pub trait Mode {
    /// A `T`, or nothing.
    type Out<T>;
    /// Exists only while values are being built.
    type Proof: Copy;
    const BUILDS: bool;

    fn make<T>(make: impl FnOnce(Self::Proof) -> T) -> Self::Out<T>;
    fn take<T>(proof: Self::Proof, out: Self::Out<T>) -> T;
    /// Takes the value out of a slot that is known to have one.
    fn empty<T>(proof: Self::Proof, slot: &mut Option<Self::Out<T>>) -> T;
    fn update<T>(out: &mut Self::Out<T>, update: impl FnOnce(Self::Proof, &mut T));
    fn try_map<T, U, E>(
        out: Self::Out<T>,
        map: impl FnOnce(T) -> Result<U, E>,
    ) -> Result<Self::Out<U>, E>;

    #[inline]
    fn map<T, U>(out: Self::Out<T>, map: impl FnOnce(T) -> U) -> Self::Out<U> {
        Self::make(|proof| map(Self::take(proof, out)))
    }
}

/// Builds nothing.
pub enum Check {}

impl Mode for Check {
    type Out<T> = ();
    type Proof = Infallible;
    const BUILDS: bool = false;

    #[inline]
    fn make<T>(_: impl FnOnce(Infallible) -> T) {}

    #[inline]
    fn take<T>(proof: Infallible, (): ()) -> T {
        match proof {}
    }

    #[inline]
    fn empty<T>(proof: Infallible, _: &mut Option<()>) -> T {
        match proof {}
    }

    #[inline]
    fn update<T>((): &mut (), _: impl FnOnce(Infallible, &mut T)) {}

    #[inline]
    fn try_map<T, U, E>((): (), _: impl FnOnce(T) -> Result<U, E>) -> Result<(), E> {
        Ok(())
    }
}

/// Builds the value.
pub enum Build {}

impl Mode for Build {
    type Out<T> = T;
    type Proof = ();
    const BUILDS: bool = true;

    #[inline]
    fn make<T>(make: impl FnOnce(()) -> T) -> T {
        make(())
    }

    #[inline]
    fn take<T>((): (), out: T) -> T {
        out
    }

    #[inline]
    fn empty<T>((): (), slot: &mut Option<T>) -> T {
        let Some(value) = slot.take() else {
            unreachable!("the slot is filled")
        };
        value
    }

    #[inline]
    fn update<T>(out: &mut T, update: impl FnOnce((), &mut T)) {
        update((), out);
    }

    #[inline]
    fn try_map<T, U, E>(out: T, map: impl FnOnce(T) -> Result<U, E>) -> Result<U, E> {
        map(out)
    }
}
