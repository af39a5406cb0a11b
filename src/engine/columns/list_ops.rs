//! The instructions on short lists, each of which is one vector. Lanes past a list's length hold
//! anything.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32, u16x16, u16x32, u64x4};

use super::key::{FIRST_ITEM, Key, MARK_BITS};
use super::machine::{ActiveRows, Cells, Machine, Step, Stop, blocks, require};
use super::op::{
    Column, ITEM_BOUND, ItemOperator, LANES, LONGEST_LIST, Lengths, ListOp, ListsAt, Operand, Part,
    ROWS,
};

/// The most items in the first half of the lanes.
const HALF_LIST: usize = LANES / 2 - FIRST_ITEM;

/// A list for each row, with a spare row at each end for a shifted vector to reach into.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Items([i16; (ROWS + 2) * LANES]);

impl Default for Items {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Items {
    /// The lanes of a row, from the lane `shift` on.
    #[inline(always)]
    fn shifted(&self, row: usize, shift: i64) -> &[i16] {
        let shift = shift.clamp(-(LANES as i64), LANES as i64);
        &self.0[row % ROWS * LANES + (LANES as i64 + shift) as usize..][..LANES]
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[i16] {
        &self.0.as_chunks::<LANES>().0[usize::from(row as u8) + 1]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [i16] {
        &mut self.0[(row % ROWS + 1) * LANES..][..LANES]
    }
}

/// Each lane's index in its list, which is negative in the heading.
#[inline(always)]
fn indices<S: Simd>(simd: S) -> i16x32<S> {
    i16x32::from_fn(simd, |lane| lane as i16 - FIRST_ITEM as i16)
}

#[inline(always)]
fn require_items<S: Simd>(simd: S, items: &Cells, active: &Cells, rows: usize) -> Step {
    for at in blocks(rows) {
        let excess = (items.load(simd, at) + ITEM_BOUND) & !(2 * ITEM_BOUND - 1);
        require((excess & active.load(simd, at)).simd_eq(0).all_true())?;
    }
    Ok(())
}

impl Machine {
    #[inline(always)]
    fn items(&self, list: ListsAt, lens: Column, row: usize) -> &[i16] {
        let len = (self.columns[lens].at(row) as usize).min(LONGEST_LIST);
        &self.lists[list.lists].row(self.columns[list.rows].at(row) as usize)[FIRST_ITEM..][..len]
    }

    #[inline(always)]
    pub(super) fn list_op<S: Simd>(&mut self, simd: S, op: &ListOp, rows: usize) -> Step {
        let (indices, rows) = (indices(simd), rows.min(ROWS));
        // What an instruction makes is always in a later register than what it reads.
        macro_rules! each_row {
            ($to:expr, |$row:ident $(, $name:ident = $list:ident)*| $result:expr) => {{
                let (earlier, later) = self.lists.split_at_mut($to);
                let made = &mut later[0];
                $(let $name = (&earlier[$list.lists], &self.columns[$list.rows]);)*
                for $row in 0..rows {
                    $(let $name = ($name.0, $name.1.0[$row] as usize);)*
                    let result = $result;
                    result.store_slice(&mut made.row_mut($row)[..size_of_val(&result) / size_of::<i16>()]);
                }
            }};
        }
        // Where half of the lanes hold every item, the others are left alone.
        macro_rules! by_lanes {
            ($longest:expr, $vector:ident => $work:expr) => {
                if self.columns[$longest].0[0] <= HALF_LIST as i64 {
                    type $vector<S> = i16x16<S>;
                    $work
                } else {
                    type $vector<S> = i16x32<S>;
                    $work
                }
            };
        }
        macro_rules! load {
            ($list:ident) => {
                load!(i16x32, $list)
            };
            ($vector:ident, $list:ident) => {
                $vector::from_slice(simd, &$list.0.row($list.1)[..$vector::<S>::LEN])
            };
        }
        match *op {
            ListOp::Item { to, list, index } => {
                let (earlier, later) = self.columns.split_at_mut(to);
                let (items, parents, index) =
                    (&self.lists[list.lists], &earlier[list.rows], &earlier[index]);
                for (row, item) in later[0].0[..rows].iter_mut().enumerate() {
                    let lanes = items.row(parents.0[row] as usize);
                    *item = lanes[(index.0[row] as usize).wrapping_add(FIRST_ITEM) % LANES].into();
                }
            }
            ListOp::Contains { to, list, len, item } => {
                let (earlier, later) = self.columns.split_at_mut(to);
                let (items, parents) = (&self.lists[list.lists], &earlier[list.rows]);
                let (lens, sought) = (&earlier[len], &earlier[item]);
                for (row, truth) in later[0].0[..rows].iter_mut().enumerate() {
                    let lanes = i16x32::from_slice(simd, items.row(parents.0[row] as usize));
                    let is_item =
                        i16x32::from_slice(simd, &ITEM_LANES[lens.0[row] as usize % LANES]);
                    let item = sought.0[row].clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                    let is_absent =
                        (lanes.simd_eq(item).to_vector() & is_item).simd_eq(0).all_true();
                    *truth = i64::from(is_absent) - 1;
                }
            }
            ListOp::Filter { to, lens, list, len, test, active } => {
                for row in { ActiveRows::NONE }.find(simd, &self.columns[active], rows).iter() {
                    let (mut kept, mut count) = ([0; 2 * LANES], 0);
                    for (&item, &holds) in
                        self.items(list, len, row).iter().zip(self.items(test, len, row))
                    {
                        kept[FIRST_ITEM + count % LANES] = item;
                        count += usize::from(holds != 0);
                    }
                    self.lists[to].row_mut(row).copy_from_slice(&kept[..LANES]);
                    self.columns[lens].0[row] = count as i64;
                }
            }
            ListOp::Set { to, list, index, item, active } => {
                let (index, item) = (&self.columns[index], &self.columns[item]);
                require_items(simd, item, &self.columns[active], rows)?;
                each_row!(to, |row, list = list| {
                    let item = i16x32::splat(simd, item.0[row] as i16);
                    indices.simd_eq(index.0[row] as i16).select(item, load!(list))
                });
            }
            ListOp::Splice { to, head, count, tail, from } => {
                let (count, from) = (&self.columns[count], &self.columns[from]);
                each_row!(to, |row, head = head, tail = tail| {
                    let shift = from.0[row].wrapping_sub(count.0[row]);
                    let tail = i16x32::from_slice(simd, tail.0.shifted(tail.1, shift));
                    indices.simd_lt(count.0[row] as i16).select(load!(head), tail)
                });
            }
            ListOp::Push { into, lens, item, active } => {
                require_items(simd, &self.columns[item], &self.columns[active], rows)?;
                for row in { ActiveRows::NONE }.find(simd, &self.columns[active], rows).iter() {
                    let parent = self.columns[into.rows].0[row] as usize % ROWS;
                    let (len, item) = (self.columns[lens].0[parent], self.columns[item].0[row]);
                    let lanes = self.lists[into.lists].row_mut(parent);
                    *lanes.get_mut(FIRST_ITEM + len as usize).ok_or(Stop::GaveUp)? = item as i16;
                    self.columns[lens].0[parent] = len + 1;
                }
            }
            ListOp::Sort { to, list, len, active } => {
                for row in { ActiveRows::NONE }.find(simd, &self.columns[active], rows).iter() {
                    sorted(simd, self.items(list, len, row))
                        .store_slice(self.lists[to].row_mut(row));
                }
            }
            ListOp::Order { to, lists: [a, b], active } => {
                for row in { ActiveRows::NONE }.find(simd, &self.columns[active], rows).iter() {
                    self.columns[to].0[row] =
                        self.items(a.0, a.1, row).cmp(self.items(b.0, b.1, row)) as i64;
                }
            }
            ListOp::Fill { to, item, longest, active } => {
                let item = &self.columns[item];
                require_items(simd, item, &self.columns[active], rows)?;
                let made = &mut self.lists[to];
                by_lanes!(longest, V => for row in 0..rows {
                    let lanes = &mut made.row_mut(row)[..V::<S>::LEN];
                    V::splat(simd, item.0[row] as i16).store_slice(lanes);
                });
            }
            ListOp::Each { operator, to, a, b, longest } => {
                if let Operand::Item { item, active, .. } = b {
                    require_items(simd, &self.columns[item], &self.columns[active], rows)?;
                }
                macro_rules! each {
                    (|$a:ident, $b:ident| $result:expr) => {
                        by_lanes!(longest, V => match b {
                            Operand::Lists(b) => each_row!(to, |row, $a = a, $b = b| {
                                let ($a, $b) = (load!(V, $a), load!(V, $b));
                                $result
                            }),
                            Operand::Item { item, only, .. } => {
                                let item = &self.columns[item];
                                each_row!(to, |row, $a = a, only = only| {
                                    let ($a, $b) = (load!(V, $a), V::splat(simd, item.0[row] as i16));
                                    $a ^ (($a ^ $result) & load!(V, only))
                                })
                            }
                        })
                    };
                }
                match operator {
                    ItemOperator::Add => each!(|x, y| x + y),
                    ItemOperator::Subtract => each!(|x, y| x - y),
                    ItemOperator::Min => each!(|x, y| x.min(y)),
                    ItemOperator::Max => each!(|x, y| x.max(y)),
                    ItemOperator::And => each!(|x, y| x & y),
                    ItemOperator::Or => each!(|x, y| x | y),
                    ItemOperator::Xor => each!(|x, y| x ^ y),
                    ItemOperator::Equal => each!(|x, y| x.simd_eq(y).to_vector()),
                    ItemOperator::Unequal => each!(|x, y| x.simd_ne(y).to_vector()),
                    ItemOperator::Less => each!(|x, y| x.simd_lt(y).to_vector()),
                    ItemOperator::AtMost => each!(|x, y| x.simd_le(y).to_vector()),
                    ItemOperator::Choose(test) => {
                        let Operand::Lists(b) = b else { unreachable!("a choice is of lists") };
                        by_lanes!(longest, V => each_row!(to, |row, a = a, b = b, test = test| {
                            load!(V, b) ^ ((load!(V, a) ^ load!(V, b)) & load!(V, test))
                        }))
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes the keys of the active rows' lists, and drops those with a negative item.
    #[inline(always)]
    pub(super) fn list_keys<S: Simd>(
        &mut self,
        simd: S,
        part: &Part,
        (list, lengths): (ListsAt, Lengths),
        active: &mut ActiveRows,
    ) -> Step {
        let (items, parents) = (&self.lists[list.lists], &self.columns[list.rows]);
        let (lens, row_mask) = match lengths {
            Lengths::Same(lens) => (&self.columns[lens], 0),
            Lengths::Each(lens) => (&self.columns[lens], usize::MAX),
        };
        let (keys, room, mut kept) = (&mut self.keys.0, part.packing.room(u8::BITS), 0);
        // Mostly every list fits in bytes, which is checked once, afterwards.
        let (mut all_items, mut longest) = (u16x16::splat(simd, 0), lens.0[0] as usize);
        if row_mask == 0 && longest <= HALF_LIST {
            let is_item = i16x16::from_slice(simd, &ITEM_LANES[longest][..LANES / 2]);
            let heading = u64x4::from_slice(simd, &HEADINGS[longest]);
            for (key, row) in keys.iter_mut().zip(active.iter()) {
                let lanes = &items.row(parents.0[row] as usize)[..LANES / 2];
                let list = (i16x16::from_slice(simd, lanes) & is_item).bitcast::<u16x16<S>>();
                let words: u64x4<S> =
                    (list & 0xff).relaxed_narrow(u16x16::splat(simd, 0)).bitcast();
                (words | heading).store_slice(key);
                all_items |= list;
            }
        } else {
            longest = 0;
            for (key, row) in keys.iter_mut().zip(active.iter()) {
                let (len, lanes) =
                    (lens.at(row & row_mask) as usize, items.row(parents.0[row] as usize));
                let is_item = i16x32::from_slice(simd, &ITEM_LANES[len % LANES]);
                let (low, high) =
                    (i16x32::from_slice(simd, lanes) & is_item).bitcast::<u16x32<S>>().split();
                let words: u64x4<S> = (low & 0xff).relaxed_narrow(high & 0xff).bitcast();
                (words | u64x4::from_slice(simd, &HEADINGS[len % LANES])).store_slice(key);
                (all_items, longest) = (all_items | low | high, longest.max(len));
            }
        }
        if cfg!(target_endian = "little")
            && (all_items & 0xff00).simd_eq(0).all_true()
            && longest <= room
        {
            return Ok(());
        }
        for at in 0..active.len.min(ROWS) {
            let row = active.rows[at];
            let (len, lanes) = (
                lens.at(usize::from(row) & row_mask) as usize,
                items.row(parents.0[usize::from(row)] as usize),
            );
            let is_item = i16x32::from_slice(simd, &ITEM_LANES[len % LANES]);
            let (low, high) =
                (i16x32::from_slice(simd, lanes) & is_item).bitcast::<u16x32<S>>().split();
            keys[kept % ROWS] = if ((low | high) & 0xff00).simd_eq(0).all_true() && len <= room {
                let words: u64x4<S> = low.relaxed_narrow(high).bitcast();
                let heading = u64x4::from_slice(simd, &HEADINGS[len % LANES]);
                (words | heading).to_array().map(u64::from_le)
            } else if ((low | high) & 0x8000).simd_eq(0).all_true() {
                part.packing.list_key(&lanes[FIRST_ITEM..][..len]).ok_or(Stop::GaveUp)?
            } else {
                require(part.may_stray)?;
                continue;
            };
            active.rows[kept % ROWS] = row;
            kept += 1;
        }
        active.len = kept;
        Ok(())
    }
}

/// By length: the key of that many zeros, with its bytes in the order of the lanes.
static HEADINGS: [Key; LANES] = {
    let (mut table, mut len) = ([[0; 4]; LANES], 0);
    while len < LANES {
        table[len][0] = ((len as u64) << MARK_BITS).to_le();
        len += 1;
    }
    table
};

/// By length: all ones in the lanes that hold an item.
static ITEM_LANES: [[i16; LANES]; LANES] = {
    let (mut table, mut len) = ([[0; LANES]; LANES], 1);
    while len <= LONGEST_LIST {
        table[len] = table[len - 1];
        table[len][FIRST_ITEM + len - 1] = -1;
        len += 1;
    }
    table
};

/// Sorts by insertion, which for a whole vector takes three instructions and no branch.
#[inline(always)]
fn sorted<S: Simd>(simd: S, items: &[i16]) -> i16x32<S> {
    let ends = indices(simd).simd_lt(0).to_vector() ^ i16::MAX;
    let (mut low, high) = ends.split();
    if items.len() <= HALF_LIST {
        for &item in items {
            low = low.min(i16x16::splat(simd, item)).max(low.shift_elements_right::<1>(i16::MIN));
        }
        return low.combine(high);
    }
    let mut all = ends;
    for &item in items {
        all = all.min(i16x32::splat(simd, item)).max(all.shift_elements_right::<1>(i16::MIN));
    }
    all
}
