//! What is known about the value of a position.

/// The value, or some values that it is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Facts(pub u16);

impl Facts {
    /// Only values below this can be excluded one by one.
    pub const EXCLUDABLE: u32 = 15;
    const EXACT: u16 = 1 << Self::EXCLUDABLE;

    #[inline]
    pub fn exactly(value: u32) -> Self {
        Self(Self::EXACT | value as u16)
    }

    /// That the position is not worth `value`, if there is room to say so.
    #[inline]
    pub fn not(value: u32) -> Self {
        Self(if value < Self::EXCLUDABLE { 1 << value } else { 0 })
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        let both = self.0 | other.0;
        Self(if both < Self::EXACT { both } else { self.0.max(other.0) })
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        self.0.checked_sub(Self::EXACT).map(u32::from)
    }

    /// Whether these facts tell if the position is worth `value`.
    #[inline]
    pub fn settle(self, value: u32) -> bool {
        self.0 & (Self::EXACT | Self::not(value).0) != 0
    }

    /// The least value that is not excluded, when the value is not known.
    #[inline]
    pub fn least(self) -> u32 {
        self.0.trailing_ones()
    }
}
