//! The batch machine: runs each operator of a compiled rule over 256 cases at once, which makes
//! the cost of interpreting it small.
//!
//! It raises no error of a rule. Where the language would, or might, it puts the lane in trouble.

mod batch;
mod lines;
mod mask;
mod moves;
mod numbers;
mod op;
mod seen;
mod strides;
mod tables;
mod vector;
mod windows;

use fearless_simd::{i32x16, i64x8, prelude::*};

pub(super) use batch::Batch;
pub(super) use lines::Lines;
pub(super) use mask::Mask;
use moves::Draft;
pub(super) use op::{Function, Index, Kernel, Label, Logic, Op, Reg, Width};
pub(super) use seen::Seen;
use tables::Places;
pub(super) use tables::{Formula, MARGIN, Table};
use vector::{File, Vector, mask_where};

use super::region::{Cell, LIMIT, Point};
use crate::base::error::Result;
use crate::base::optimiser::keep_the_branch;
use crate::language::eval::World;

pub(super) const LANES: usize = 256;
/// The words of a [`Mask`]. Lanes are put to use a word's worth at a time.
const WORDS: usize = LANES / 64;
/// Fewer states than this are not worth a batch.
pub(super) const SMALLEST_BATCH: usize = 8;
/// With this many turns of a loop to go, it pays to start again on a few states, one by one.
const LONG_TAIL: i64 = 24;
/// The mask of the lanes that a routine starts with.
pub(super) const ALL_ACTIVE: Reg = 1;
/// The mask of the lanes that have met trouble. In a variable, it would be copied at every step.
const TROUBLE: Reg = 0;

/// A compiled rule.
#[derive(Default)]
pub(super) struct Routine {
    pub ops: Vec<Op>,
    /// The inputs come first. Constants are in place.
    pub scalars: Vec<i64>,
    pub tables: Vec<Table>,
    pub offsets: Vec<[i32; LANES]>,
    pub needs: Needs,
    pub lines: Lines,
}

/// How many registers there are of each kind but scalars.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub narrow: usize,
    pub wide: usize,
    pub masks: usize,
}

/// Where the moves go.
pub(super) enum Sink<'a> {
    /// All lanes are cases of one state.
    State(&'a mut Seen),
    /// Each lane is a state.
    Batch(&'a mut Batch),
}

pub(super) struct Context<'a> {
    pub world: &'a World,
    pub cells: &'a [Cell],
    /// By region and axis, the greatest coordinate that an option has had outside the box.
    pub escapes: &'a mut [Point],
    pub sink: Sink<'a>,
}

/// The registers, which all routines share.
#[derive(Default)]
pub(super) struct Machine {
    narrow: Vec<Vector<i32>>,
    wide: Vec<Vector<i64>>,
    masks: Vec<Mask>,
    draft: Box<Draft>,
    gathered: Box<Vector<i32>>,
}

impl Machine {
    pub fn make_room_for(&mut self, Needs { narrow, wide, masks }: Needs) {
        self.narrow.resize_with(narrow.max(self.narrow.len()), Vector::default);
        self.wide.resize_with(wide.max(self.wide.len()), Vector::default);
        self.masks.resize_with(masks.max(self.masks.len()), Mask::default);
    }

    /// Runs a routine whose inputs are set, and gives the lanes that met trouble.
    #[inline(never)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        routine: &mut Routine,
        lanes: Mask,
        context: &mut Context,
    ) -> Result<Mask> {
        simd.vectorize(
            #[inline(always)]
            || self.execute(simd, routine, lanes, context),
        )
    }

    #[inline(always)]
    fn execute<S: Simd>(
        &mut self,
        simd: S,
        routine: &mut Routine,
        lanes: Mask,
        context: &mut Context,
    ) -> Result<Mask> {
        let (ops, scalars, tables) =
            (&routine.ops[..], &mut routine.scalars[..], &mut routine.tables);
        let (narrow, wide, masks) = (&mut self.narrow[..], &mut self.wide[..], &mut self.masks[..]);
        let (draft, world) = (&mut *self.draft, context.world);
        let mut words = lanes.words();
        let mut next = 0;
        (masks[ALL_ACTIVE], masks[TROUBLE]) = (lanes, Mask::default());

        macro_rules! file {
            (narrow) => {
                File::<S, i32x16<S>> { simd, registers: &mut *narrow, words }
            };
            (wide) => {
                File::<S, i64x8<S>> { simd, registers: &mut *wide, words }
            };
        }
        macro_rules! by_width {
            ($width:expr, $method:ident $arguments:tt) => {
                match $width {
                    Width::Narrow => file!(narrow).$method $arguments,
                    Width::Wide => file!(wide).$method $arguments,
                }
            };
        }
        macro_rules! places {
            ($index:expr) => {
                match $index {
                    Index::Ramp { first, step } => Places::Ramp { first: scalars[first], step },
                    Index::Narrow(register) => Places::Each(&narrow[register]),
                }
            };
        }

        macro_rules! jump_if {
            ($condition:expr, $label:expr) => {
                if $condition {
                    keep_the_branch();
                    next = $label;
                }
            };
        }
        // An `Enter` on a mask that was just made is run at once, while that is still in registers.
        macro_rules! set_mask {
            ($made:expr, $mask:expr) => {{
                let made = $mask;
                masks[$made] = made;
                if let Some(&Op::Enter { to, active, mask, wanted, end }) = ops.get(next)
                    && mask == $made
                {
                    let kept = masks[active] & !masks[TROUBLE] & if wanted { made } else { !made };
                    (masks[to], next) = (kept, next + 1);
                    jump_if!(kept.is_empty(), end);
                }
            }};
        }

        while let Some(op) = ops.get(next) {
            next += 1;
            // Or else what any instruction derives from it is worked out ahead of each one.
            words = std::hint::black_box(words);
            match *op {
                Op::Linear { to, a, b, scale } => {
                    scalars[to] = scalars[a].wrapping_add(scalars[b].wrapping_mul(scale));
                }
                Op::Apply { function, to, a, b, active } => {
                    match function.apply(scalars[a], scalars[b]) {
                        Some(result) => scalars[to] = result,
                        None => masks[TROUBLE] = masks[TROUBLE] | masks[active],
                    }
                }
                Op::Pick { to, condition, then, otherwise } => {
                    scalars[to] = scalars[if scalars[condition] != 0 { then } else { otherwise }];
                }
                Op::LookUp { to, table, index, active } => {
                    match tables[table].get(scalars[index] as usize, world)? {
                        Some(entry) => scalars[to] = entry.into(),
                        None => masks[TROUBLE] = masks[TROUBLE] | masks[active],
                    }
                }
                Op::Greatest { to, of, active } => {
                    scalars[to] =
                        file!(narrow).greatest(of, &(masks[active] & !masks[TROUBLE])).into();
                }

                Op::Splat { width: Width::Narrow, to, scalar } => {
                    file!(narrow).splat(to, scalars[scalar] as i32)
                }
                Op::Splat { width: Width::Wide, to, scalar } => {
                    file!(wide).splat(to, scalars[scalar])
                }
                Op::Ramp { width: Width::Narrow, to, first, step } => {
                    file!(narrow).ramp(
                        to,
                        vector::counting(simd),
                        scalars[first] as i32,
                        step as i32,
                    );
                }
                Op::Ramp { width: Width::Wide, to, first, step } => {
                    file!(wide).ramp(to, vector::counting(simd).widen().0, scalars[first], step);
                }
                Op::Offset { to, base, offsets } => {
                    let (base, offsets) = (scalars[base] as i32, &routine.offsets[offsets]);
                    vector::offset(simd, offsets, base, &mut narrow[to], words)
                }
                Op::Convert { width: Width::Narrow, to, from } => {
                    vector::narrow(simd, &wide[from], &mut narrow[to], words)
                }
                Op::Convert { width: Width::Wide, to, from } => {
                    vector::widen(simd, &narrow[from], &mut wide[to], words)
                }
                Op::Kernel { width: Width::Narrow, kernel, to, a, b } => {
                    file!(narrow).kernel(kernel, [to, a, b])
                }
                Op::Kernel { width: Width::Wide, kernel, to, a, b } => {
                    file!(wide).kernel(kernel, [to, a, b])
                }
                Op::Gcd { to, a, b, active } => file!(narrow).gcd(&masks[active], [to, a, b]),
                Op::ApplyEach { function, to, a, b, active } => {
                    world.budget().tick(masks[active].count() as u64)?;
                    let undefined = apply_each(function, wide, [to, a, b], masks[active]);
                    masks[TROUBLE] = masks[TROUBLE] | undefined;
                }
                Op::Select { width, to, mask, then, otherwise } => {
                    by_width!(width, select(&masks[mask], [to, then, otherwise]))
                }
                Op::Gather { to, table, index, active } => {
                    let (places, active) = (places!(index), masks[active] & !masks[TROUBLE]);
                    let (table, entries) = (&mut tables[table], &mut *self.gathered);
                    places.read(simd, &table.cells, active, words, entries);
                    if table.formula.is_some() {
                        let lacking = mask_where!(at in words, by 16 => {
                            entries.load::<S, i32x16<S>>(simd, at).simd_lt(-LIMIT as i32)
                        });
                        for lane in (lacking & active).lanes() {
                            match table.get(places.at(lane), world)? {
                                Some(entry) => entries.lanes[lane] = entry,
                                None => masks[TROUBLE].insert(lane),
                            }
                        }
                    }
                    narrow[to].clone_from(entries);
                }

                Op::Compare { width, relation, to, a, b } => {
                    set_mask!(to, by_width!(width, compare(relation, a, b)))
                }
                Op::Span { to, a, b, step, least } => {
                    let first = scalars[a].wrapping_sub(scalars[b]).wrapping_sub(least);
                    set_mask!(to, Mask::where_not_negative(first, step));
                }
                Op::Fix { to, lanes } => set_mask!(to, lanes),
                Op::Spread { to, scalar } => {
                    masks[to] = Mask([u64::from(scalars[scalar] != 0).wrapping_neg(); WORDS])
                }
                Op::Logic { logic: Logic::And, to, a, b } => masks[to] = masks[a] & masks[b],
                Op::Logic { logic: Logic::Or, to, a, b } => masks[to] = masks[a] | masks[b],
                Op::Logic { logic: Logic::AndNot, to, a, b } => masks[to] = masks[a] & !masks[b],

                Op::Enter { to, active, mask, wanted, end } => {
                    let kept = masks[active]
                        & !masks[TROUBLE]
                        & if wanted { masks[mask] } else { !masks[mask] };
                    masks[to] = kept;
                    jump_if!(kept.is_empty(), end);
                }
                Op::Test { scalar, wanted, end } => {
                    jump_if!((scalars[scalar] != 0) != wanted, end);
                }
                Op::Loop { counter, first, last, active, end } => {
                    scalars[counter] = scalars[first];
                    jump_if!(
                        scalars[first] > scalars[last]
                            || (masks[active] & !masks[TROUBLE]).is_empty(),
                        end
                    );
                }
                Op::Repeat { counter, last, by, body } => {
                    world.budget().tick(((next - body) * (1 + words) / 4 + 1) as u64)?;
                    if !masks[TROUBLE].is_empty() && matches!(context.sink, Sink::State(_)) {
                        break;
                    }
                    scalars[counter] += by;
                    if scalars[counter] <= scalars[last] {
                        next = body;
                    } else {
                        keep_the_branch();
                    }
                }
                Op::Lines { counter, last, end } => {
                    if let Sink::State(seen) = &mut context.sink {
                        routine.lines.run(
                            simd,
                            (ops, next),
                            scalars,
                            context.cells,
                            seen,
                            world.budget(),
                        )?;
                        jump_if!(scalars[counter] > scalars[last], end);
                    }
                }
                Op::Pass { active } => {
                    if let Sink::Batch(batch) = &mut context.sink {
                        batch.passed = batch.passed | masks[active];
                    }
                }
                Op::Deal { to, counter, last } => {
                    let count = (scalars[last] - scalars[counter] + 1).min(LANES as i64);
                    (masks[to], words) = (Mask::first(count), (count as usize).div_ceil(64));
                }
                Op::Fit { active } => words = masks[active].words(),
                Op::Regroup => words = 1,
                Op::Thin { counter, last, active } => {
                    if let Sink::Batch(batch) = &mut context.sink
                        && scalars[last] - scalars[counter] >= LONG_TAIL
                        && masks[active].count() < SMALLEST_BATCH * lanes.words()
                    {
                        batch.incomplete = batch.incomplete | masks[active];
                        masks[TROUBLE] = masks[TROUBLE] | masks[active];
                    }
                }
                Op::Fail { active } => masks[TROUBLE] = masks[TROUBLE] | masks[active],
                Op::Escape { region, axis, coordinate, active } => {
                    if !(masks[active] & !masks[TROUBLE]).is_empty() {
                        let greatest = &mut context.escapes[region][axis];
                        *greatest = scalars[coordinate].max(*greatest);
                    }
                    masks[TROUBLE] = masks[TROUBLE] | masks[active];
                }

                Op::Begin { active } => draft.begin(masks[active]),
                Op::Withdraw { active } => draft.lanes = draft.lanes & !masks[active],
                Op::Move { index, active: counts @ active }
                | Op::Part { index, active, counts } => {
                    let (places, mut active) = (places!(index), masks[active] & !masks[TROUBLE]);
                    if matches!(op, Op::Move { .. }) {
                        if let Sink::State(seen) = &mut context.sink
                            && active.count() <= 4 * words
                        {
                            for lane in active.lanes() {
                                let index = places.at(lane);
                                match context.cells[index] {
                                    value @ 0.. => seen.mark(value),
                                    mark if seen.wait_for(index, mark, world.budget())? => {}
                                    _ => return Ok(active),
                                }
                            }
                            // The offer that follows has been made.
                            next += 1;
                            continue;
                        } else if let Sink::Batch(batch) = &mut context.sink {
                            active = batch.take_inside(simd, places, active, words);
                            if active.is_empty() {
                                next += 1;
                                continue;
                            }
                        }
                        draft.begin(active);
                    }
                    let failed =
                        draft.add(simd, places, [active, masks[counts]], words, context)?;
                    if !failed.is_empty() {
                        masks[TROUBLE] = masks[TROUBLE] | failed;
                    }
                }
                Op::Offer => draft.offer(simd, masks[TROUBLE], words, context)?,
            }
        }
        world.budget().tick((ops.len() * (1 + words) / 4) as u64)?;
        Ok(masks[TROUBLE])
    }
}

/// Gives the lanes where there is no result.
#[inline(never)]
fn apply_each(
    function: Function,
    wide: &mut [Vector<i64>],
    [to, a, b]: [Reg; 3],
    active: Mask,
) -> Mask {
    let mut undefined = Mask::default();
    wide[to].wrap = usize::MAX;
    for lane in active.lanes() {
        match function.apply(wide[a].at(lane), wide[b].at(lane)) {
            Some(result) => wide[to].lanes[lane] = result,
            None => undefined.insert(lane),
        }
    }
    undefined
}
