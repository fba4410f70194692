// The arithmetic unit: LANES butterflies between polynomial memory's read and write ports.
package ArithmeticUnit;

import BuildVector :: *;
import Vector :: *;

import ArithmeticPlan :: *;
import Basics :: *;
import Isa :: *;
import Lane :: *;
import Modulus :: *;
import Multiplier :: *;
import PolyMemory :: *;
import Ram :: *;
import Reducer :: *;
import TwiddleFetch :: *;
import Walker :: *;

interface ArithmeticUnit;
   // Only while the report says that the unit is not busy.
   (* always_ready *) method Action start(ArithmeticJob job);
   (* always_ready *) method Action stop;
   // Held for a dozen cycles, this flushes every value out of the pipeline.
   (* always_ready *) method Action scrub;
   (* always_ready *) method UnitReport report;

   (* always_ready *) method WideRequest polyRequest;
   (* always_ready *) method TwiddleRequest twiddleRequest;
   (* always_enabled *) method Action memories(PolyOutputs polys, Word twiddles);
endinterface

// Where a butterfly's two outputs lie in the two words that a forward stage writes.
function Integer interleavedAt(Bool pairs, Integer lane, Integer half) =
   pairs ? 4 * div(lane, 2) + 2 * half + mod(lane, 2) : 2 * lane + half;

function Vector#(2, Word) interleave(Bool pairs, Vector#(2, Word) halves);
   Vector#(TMul#(2, Lanes), Coefficient) both = newVector;
   for (Integer half = 0; half < 2; half = half + 1)
      for (Integer lane = 0; lane < lanes; lane = lane + 1)
         both[interleavedAt(pairs, lane, half)] = halves[half][lane];
   return toChunks(both);
endfunction

function Vector#(2, Word) deinterleave(Bool pairs, Vector#(2, Word) words);
   function Coefficient at(Integer half, Integer lane) =
      concat(words)[interleavedAt(pairs, lane, half)];
   return vec(genWith(at(0)), genWith(at(1)));
endfunction

(* synthesize *)
module mkArithmeticUnit(ArithmeticUnit);
   RWire#(ArithmeticJob) started <- mkRWire;
   PulseWire stopped <- mkPulseWire;
   PulseWire scrubbing <- mkPulseWire;

   Reg#(Bool) busy <- mkFlop(False);
   Reg#(ArithmeticJob) job <- mkFlopU;
   ModulusUnit modulus <- mkModulusUnit(scrubbing);
   Walker walker <- mkWalker(job);
   Vector#(Lanes, Lane) lane <- replicateM(mkLane);
   Reducer reducer <- mkReducer(job.reduction, modulus.q);

   // What the step that is reading now will need in the next cycle.
   Reg#(Vector#(3, SramId)) sramsRead <- mkFlopU;
   Reg#(Vector#(Lanes, TwiddleChoice)) twiddleChoices <- mkFlopU;
   Reg#(LaneIndex) stepLane <- mkFlopU;

   Reg#(LaneIndex) foldLane <- mkFlopU;
   // levels - 1 when rounding, else q - bound: worked out while the pipeline fills.
   Reg#(Coefficient) derived <- mkFlopU;

   function Coefficient firstOf(Lane each) = each.first;
   function Coefficient secondOf(Lane each) = each.second;
   Word firsts = map(firstOf, lane);
   Word seconds = map(secondOf, lane);
   Bool rounds = job.product == Quotient;
   Bool finishing = busy && (job.setsRing ? modulus.finishing : walker.finishing);
   Token arrived = walker.token(atOutputs);
   TwiddleRead twiddle = twiddleRead(job.twiddles, walker.twiddleMask, walker.readWord);

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeJob;
      busy <= !stopped && (isValid(started.wget) || (busy && !finishing));
      if (scrubbing) job <= zero;
      else if (started.wget matches tagged Valid .next) job <= next;
      if (started.wget matches tagged Valid .next) begin
         if (next.setsRing) modulus.start(next.constant);
         else walker.start(next);
      end
      if (isValid(started.wget) || scrubbing) reducer.clear;
      if (stopped) begin
         walker.stop;
         modulus.stop;
      end
   endrule

   (* fire_when_enabled *)
   rule noteReads (busy || scrubbing);
      sramsRead <= map(sramOf, map(validValue, walker.reads));
      twiddleChoices <= twiddle.choices;
      stepLane <= resize(walker.readStep);
      derived <= rounds ? job.constant - 1 : onlyIf(job.bound < modulus.q, modulus.q - job.bound);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule steerLanes;
      Bool negates = job.walk == OneByOne && isValid(job.dst)
                     && job.permutation == PermutationNegacyclicShift
                     && walker.token(atOperands).last;
      Bool sums = job.reduction == SumModQ;
      let setting = LaneSetting {
         bypass: negates ? PassDifference : job.bypass,
         multiplicand: job.multiplicand,
         multiplier: MultiplierSetting {
            product: job.product,
            addend: rounds ? modulus.wide >> 1 : onlyIf(job.product == Shifted, job.extra),
            shift: job.shift
         },
         finish: job.finish,
         finishModulus: rounds ? job.constant : modulus.q,
         stepDown: derived,
         accumulate: sums && arrived.valid,
         hold: sums && walker.token(atFinish).folds
      };
      for (Integer i = 0; i < lanes; i = i + 1) begin
         lane[i].set(modulus, setting);
         lane[i].clocks(busy || scrubbing, (busy && job.multiplies) || scrubbing);
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule reduce;
      Bool folds = busy && job.reduction != NoReduction
                   && (job.reduction == SumModQ ? arrived.folds : arrived.valid);
      if (folds) reducer.put(firsts[foldLane]);
      foldLane <= folds ? foldLane + 1 : 0;
   endrule

   method start = started.wset;
   method stop = stopped.send;
   method scrub = scrubbing.send;

   method UnitReport report;
      function Bool fails(Coefficient value) =
         value > onlyIf(job.check == CheckNorm, job.bound)
         && (job.check == CheckZero || value < derived);
      return UnitReport {
         busy: busy,
         failed: busy && arrived.valid && job.check != NoCheck && any(fails, firsts),
         result: validIf(finishing && job.reduction != NoReduction, reducer.result)
      };
   endmethod

   method WideRequest polyRequest;
      // Two operands from one slot share one read.
      Vector#(3, Maybe#(WordAddress)) reads = walker.reads;
      for (Integer i = 1; i < 3; i = i + 1)
         for (Integer j = 0; j < i; j = j + 1)
            if (job.inputs[j].feed == FeedSlot && job.inputs[i].start == job.inputs[j].start)
               reads[i] = validIf(False, validValue(reads[i]));

      let plain = vec(firsts, seconds);
      let words = job.walk != ForwardStages ? plain
                  : job.pairs ? interleave(True, plain) : interleave(False, plain);
      Bool firstSide = isValid(walker.writes[0]) ? validValue(walker.writes[0]).sram.side
                                                 : !validValue(walker.writes[1]).sram.side;
      return WideRequest {
         reads: map(placeOf, reads),
         writes: walker.writes,
         mask: walker.writeMask,
         dataForSide: firstSide ? reverse(words) : words
      };
   endmethod

   method twiddleRequest =
      requestIf(isValid(walker.reads[1]) && job.inputs[2].feed == FeedTwiddle,
                readOf(twiddle.address), zero);

   method Action memories(PolyOutputs polys, Word twiddles);
      let read = map(outputOf(polys), sramsRead);
      let plain = vec(read[0], read[1]);
      let words = job.walk != BackwardStages ? plain
                  : job.pairs ? deinterleave(True, plain) : deinterleave(False, plain);

      function Coefficient fed(Integer port, Coefficient fromSlot, Coefficient constant) =
         onlyIf(job.inputs[port].feed == FeedSlot, fromSlot)
         | onlyIf(job.inputs[port].feed == FeedConstant, constant);

      for (Integer i = 0; i < lanes; i = i + 1) begin
         LaneIndex own = fromInteger(i);
         LaneIndex swizzled = case (job.swizzle)
            EvenOfPair: (own & ~1);
            OddOfPair: (own | 1);
            OtherOfPair: (own ^ 1);
            StepLane: stepLane;
            default: own;
         endcase;
         let fromTable =
            job.twiddles.twist && isOdd(own) ? job.constant : twiddles[twiddleChoices[i].lane];
         Bool tabled = job.inputs[2].feed == FeedTwiddle;
         lane[i].put(LaneOperands {
            a: fed(0, words[0][i], job.constant),
            b: fed(1, words[1][swizzled], job.extra),
            c: fed(2, read[2][i], job.constant) | onlyIf(tabled, fromTable),
            negateC: tabled && twiddleChoices[i].negate
         });
      end
   endmethod
endmodule

endpackage
