// The sink for samplers that look at one field at a time, search a table or write out of order.
//
// Every field of a job takes the same number of steps, accepted or not, so the time depends only
// on how many fields there were. A coefficient is written in the cycle after it is emitted.
package Picker;

export Tally, Picker(..), mkPicker;

import Vector :: *;

import Basics :: *;
import Fields :: *;
import Isa :: *;
import Memories :: *;
import Modular :: *;
import PolyMemory :: *;
import Ram :: *;
import Scrub :: *;
import StreamJob :: *;

typedef UInt#(16) Tally;

interface Picker;
   method Action put(Field field, Bool firstBit);
   method Bool takesOneBit;  // of the next field, and leaves the others
   method Bool finishing;
   method Bool failed;
   method Tally tallied;
   method DataRequest dataRequest;
   method WordRequest polyRequest;
endinterface

typedef struct {
   CoefficientAddress at;
   Coefficient value;
} Emitted deriving (Bits, FShow);

// A Rice code is a head of several bits, a run of zeros, and a one.
typedef enum {Head, Run, Stop} CodePart deriving (Bits, Eq, FShow);

// Two steps of long division: what is left once `amount` has been taken away if it fits, and what
// is left after half of it too. The three subtractions run side by side.
function Tuple2#(UInt#(28), UInt#(28)) divideTwice(UInt#(28) value, UInt#(28) amount);
   function UInt#(30) less(UInt#(28) one, UInt#(28) other) =
      extend(value) - extend(one) - extend(other);
   function UInt#(28) ifFits(UInt#(30) left, UInt#(28) otherwise) =
      msb(left) == 0 ? truncate(left) : otherwise;
   let once = ifFits(less(amount, 0), value);
   return tuple2(once, ifFits(less(amount, amount >> 1),
                              ifFits(less(amount, 0), ifFits(less(amount >> 1, 0), value))));
endfunction

module mkPicker#(StreamJob job, Bool active, Bool scrubbing, Bit#(64) dataOut,
                 PolyOutputs polys)(Picker);
   Reg#(Field) field <- mkScrubbed(scrubbing);
   Reg#(CodePart) part <- mkFlopU;  // that the field is
   Reg#(Bool) inRun <- mkFlopU;     // the next one is a single bit
   Reg#(Bool) holding <- mkFlopU;
   Reg#(UInt#(9)) step <- mkFlopU;
   Reg#(Count) produced <- mkFlopU;
   Reg#(Bool) ended <- mkFlopU;
   Reg#(Bool) emitting <- mkFlopU;
   Reg#(Emitted) emitted <- mkScrubbed(scrubbing);
   Reg#(UInt#(3)) byteRead <- mkFlopU;  // of the word that data memory now shows
   // Worked out before the first field arrives.
   Reg#(Field) belowTop <- mkScrubbedStage(scrubbing, active && !holding);

   // Only one mode runs at a time, so all keep their state in these three, each under its own
   // names. The last two start at zero.
   Reg#(UInt#(32)) scratch <- mkScrubbed(scrubbing);
   Reg#(Tally) tally <- mkFlopU;
   Reg#(Bool) mark <- mkFlopU;

   RWire#(Field) incoming <- mkRWire;
   Wire#(Bool) startsWithOne <- mkDWire(False);
   RWire#(Emitted) emit <- mkRWire;
   PulseWire counted <- mkPulseWire;
   PulseWire fails <- mkPulseWire;
   PulseWire readsByte <- mkPulseWire;
   PulseWire writesIndex <- mkPulseWire;
   PulseWire readsNamed <- mkPulseWire;

   let q = job.ring.q;
   Bool working = active && holding && !ended;
   Bool isLastStep = step == job.lastStep;

   UInt#(11) indexMask = lowOnes(job.ring.lgN);
   Bool isPacked = job.ring.isPacked;
   let inOrder = coefficientAfter(job.start, spread(isPacked, isPacked ? produced >> 1 : produced));
   let named = CoefficientAddress {
      bank: job.start.bank, index: job.start.index & ~indexMask | truncate(field) & indexMask};
   Coefficient found = outputOf(polys, sramOf(wordOf(named)))[laneOf(named)];
   Bool topBit = (field & ~belowTop) != 0;

   // The byte of data memory that this step may use: a table entry, a sign or the next position.
   ByteAddress byteUsed = job.address + case (job.mode) matches
      tagged PickTable .*: (extend(step) << 2);
      tagged PickShuffle: truncate(produced >> 3);
      default: truncate(tally);
   endcase;

   function Action emitAt(CoefficientAddress at, Coefficient value) =
      emit.wset(Emitted {at: at, value: value});
   function Coefficient signedSmall(Int#(9) value) =
      unpack(pack(extend(value))) + onlyIf(value < 0, q);
   function Coefficient unit(Bool negative) = signedSmall(negative ? -1 : 1);

   function Action produce(Coefficient value) = action
      emitAt(inOrder, value);
      counted.send;
   endaction;

   (* fire_when_enabled *)
   rule rest (!active);
      tally <= 0;
      mark <= False;
   endrule

   (* fire_when_enabled *)
   rule subtractWeights (job.mode matches tagged PickWeights &&& working);
      match {.isSecond, .firstWeight} = tuple2(asReg(mark), asReg(tally));
      UInt#(6) weight = countOnes(pack(field));
      isSecond <= !isSecond;
      firstWeight <= extend(weight);
      if (isSecond) produce(signedSmall(unpack(pack(truncate(firstWeight) - extend(weight)))));
   endrule

   (* fire_when_enabled *)
   rule reduceCandidate (job.mode matches tagged PickReduced &&& working);
      match {.accepted, .remainder} = tuple2(asReg(mark), asReg(scratch));
      UInt#(2) round = truncate(step);  // 0, 1 or 2; the other bits would only slow the choice
      UInt#(28) multiple = round == 0 ? extend(q) << 4 : round == 1 ? extend(q) << 2 : extend(q);
      match {.once, .twice} = divideTwice(truncate(round == 0 ? field : remainder), multiple);
      remainder <= extend(twice);
      if (round == 0) accepted <= field < extend(job.bound);
      if (round == 2 && accepted) produce(truncate(once));
   endrule

   (* fire_when_enabled *)
   rule mapTernary (job.mode matches tagged PickTernary &&& working);
      produce(onlyIf(field < 2, unit(isOdd(field))));
   endrule

   // Entry k is read in step k, captured in the next and compared in the one after.
   (* fire_when_enabled *)
   rule searchTable (job.mode matches tagged PickTable .search &&& working);
      match {.entry, .entriesBelow} = tuple2(asReg(scratch), asReg(tally));
      match {.number, .negative} = search.sign == SignBitBottom ? tuple2(field >> 1, isOdd(field))
                                                                : tuple2(field & belowTop, topBit);
      Int#(9) magnitude = unpack(pack(truncate(entriesBelow)));
      if (step < extend(search.entries)) readsByte.send;
      entry <= unpack(msb(byteRead) == 1 ? dataOut[63:32] : dataOut[31:0]);
      if (isLastStep) begin
         entriesBelow <= 0;
         produce(signedSmall(negative ? -magnitude : magnitude));
      end
      else if (step >= 2 && entry < number) entriesBelow <= entriesBelow + 1;
   endrule

   (* fire_when_enabled *)
   rule fillIfZero (job.mode matches tagged PickSparse .sparse &&& working);
      let present = asReg(scratch);
      Bool negative = sparse.positives matches tagged Valid .count ? produced >= count : topBit;
      if (step == 0) readsNamed.send;
      if (step == 1) present <= extend(found);
      if (step == 2 && present == 0) emitAt(named, unit(negative));
      if (step == 3 && present == 0) counted.send;
   endrule

   (* fire_when_enabled *)
   rule swapIn (job.mode matches tagged PickShuffle &&& working);
      match {.accepted, .sign} = tuple2(asReg(mark), asReg(tally));
      UInt#(3) signInByte = truncate(produced);
      if (step == 0) begin
         accepted <= field <= extend(inOrder.index & indexMask);
         readsNamed.send;
         readsByte.send;
      end
      if (step == 1) sign <= unpack(extend(dataOut[{pack(byteRead), pack(signInByte)}]));
      if (accepted && step == 1) emitAt(inOrder, found);
      else if (accepted && step == 2) emitAt(named, unit(isOdd(sign)));
      if (accepted && step == 3) counted.send;
   endrule

   (* fire_when_enabled *)
   rule scatter (job.mode matches tagged PickScatter &&& working);
      let previous = asReg(scratch);
      if (produced != 0 && field <= previous) fails.send;
      previous <= field;
      emitAt(named, job.constant);
      counted.send;
   endrule

   (* fire_when_enabled *)
   rule gather (job.mode matches tagged PickGather .gathering &&& working);
      let nonzero = asReg(tally);
      if (field != 0) nonzero <= nonzero + 1;
      if (field != 0 && truncate(nonzero) < gathering.capacity) writesIndex.send;
      counted.send;
   endrule

   (* fire_when_enabled *)
   rule decodeRice (job.mode matches tagged PickRice .code &&& active && !ended);
      match {.magnitude, .bitsRead, .negative} = tuple3(asReg(scratch), asReg(tally), asReg(mark));
      Bool ranOut = bitsRead >= extend(job.fields);
      Bool ends = ranOut || part == Stop;
      Field lowMask = belowTop & 'h7fff;
      Field unitOfRun = (lowMask << 1 | 1) ^ lowMask;
      Coefficient low = truncate(magnitude);
      if (!holding || ends) magnitude <= 0;
      else if (part == Head) magnitude <= field & lowMask;
      else magnitude <= magnitude + unitOfRun;
      if (holding) begin
         if (!ranOut) bitsRead <= bitsRead + (part == Head ? extend(job.width) : 1);
         if (part == Head) negative <= code.hasSign && topBit;
         if (ends) produce(onlyIf(!ranOut, negative && low != 0 ? q - low : low));
         if (ranOut || (ends && (magnitude >= extend(job.bound) || (negative && magnitude == 0))))
            fails.send;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followCodes;
      Bool hasHead = job.mode.PickRice.hasHead;
      CodePart next = hasHead && !inRun ? Head : startsWithOne ? Stop : Run;
      Bool decodes = job.mode matches tagged PickRice .* ? active : False;
      part <= next;
      if (!decodes) inRun <= False;
      else if (isValid(incoming.wget)) inRun <= next != Stop;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule pace;
      Bool arrives = isValid(incoming.wget);
      holding <= active && (arrives || (holding && !isLastStep));
      if (arrives || !active) step <= 0;
      else if (holding) step <= step + 1;
      if (!active) produced <= 0;
      else if (counted) produced <= produced + 1;
      ended <= active && counted && produced + 1 == job.count;
      emitting <= isValid(emit.wget);
      belowTop <= lowOnes(job.kept - 1);
      byteRead <= truncate(byteUsed);
      if (incoming.wget matches tagged Valid .next) field <= next;
      // A packed entry is written twice, and is whole the second time.
      if (emit.wget matches tagged Valid .next)
         emitted <= Emitted {
            at: next.at,
            value: isPacked ? joined(lowHalf(next.value), highHalf(emitted.value)) : next.value
         };
   endrule

   method Action put(Field next, Bool firstBit) if (!holding || isLastStep);
      incoming.wset(next);
      startsWithOne <= firstBit;
   endmethod

   method takesOneBit = inRun;
   method finishing = ended;
   method failed = fails;
   method tallied = tally;

   method DataRequest dataRequest;
      UInt#(3) inWord = truncate(byteUsed);
      Vector#(8, UInt#(8)) index = replicate(truncate(produced));
      let access = Access {write: writesIndex, address: truncate(byteUsed >> 3), mask: 1 << inWord};
      return requestIf(readsByte || writesIndex, access, pack(index));
   endmethod

   method WordRequest polyRequest;
      let write = writeCoefficient(active && emitting, emitted.at, emitted.value);
      return Request {access: readsNamed ? readWord(True, wordOf(named)).access : write.access,
                      data: write.data};
   endmethod
endmodule

endpackage
