// The sink for samplers that look at one field at a time, search a table or write out of order.
//
// Every field of a job takes the same number of steps, accepted or not, so the time depends only
// on how many fields there were. A coefficient is written in the cycle after it is emitted.
package Picker;

import Vector :: *;

import Basics :: *;
import PolyMemory :: *;
import Ram :: *;
import SlotSink :: *;
import StreamPlan :: *;

interface Picker;
   method Action put(Field field);
   method Bool finishing;
   method Bool failed;
   method UInt#(12) gathered;
   method DataRequest dataRequest;
   method WordRequest polyRequest;
endinterface

typedef struct {
   CoefficientAddress at;
   Coefficient value;
} Emitted deriving (Bits);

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
   Reg#(Field) field <- mkFlopU;
   Reg#(Bool) holding <- mkFlopU;
   Reg#(UInt#(9)) step <- mkFlopU;
   Reg#(Count) produced <- mkFlopU;
   Reg#(Bool) ended <- mkFlopU;
   Reg#(Bool) emitting <- mkFlopU;
   Reg#(Emitted) emitted <- mkFlopU;
   Reg#(UInt#(3)) byteRead <- mkFlopU;  // of the word that data memory now shows

   // Each mode has its own use for these three.
   Reg#(UInt#(32)) scratch <- mkFlopU;
   Reg#(UInt#(12)) tally <- mkFlopU;
   Reg#(Bool) chosen <- mkFlopU;

   RWire#(Field) incoming <- mkRWire;
   RWire#(Emitted) emit <- mkRWire;
   PulseWire counted <- mkPulseWire;

   let q = job.ring.q;
   UInt#(9) lastStep = case (job.mode)
      PickReduced: 2;
      PickSparse, PickShuffle: 3;
      PickTable: (truncate(job.extra) + 2);
      default: 0;
   endcase;
   function Bool working(PickerMode mode) = active && holding && !ended && job.mode == mode;

   UInt#(11) indexMask = lowOnes(job.ring.lgN);
   let inOrder = coefficientAfter(job.start, produced);
   let named = CoefficientAddress {
      bank: job.start.bank, index: job.start.index & ~indexMask | truncate(field) & indexMask};
   Coefficient found = outputOf(polys, sramOf(wordOf(named)))[laneOf(named)];
   Field belowTop = lowOnes(job.kept - 1);
   Bool topBit = (field & ~belowTop) != 0;

   // The byte of data memory that this step uses: a table entry, a sign or the next position.
   function ByteAddress byteAt(UInt#(9) entry) =
      job.address + case (job.mode)
         PickTable: (extend(entry) << 2);
         PickShuffle: truncate(produced >> 3);
         default: extend(tally);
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
      chosen <= False;
      if (scrubbing) scratch <= 0;
   endrule

   (* fire_when_enabled *)
   rule subtractWeights (working(PickBinomial));
      UInt#(6) weight = countOnes(pack(field));
      chosen <= !chosen;
      tally <= extend(weight);
      if (chosen) produce(signedSmall(unpack(pack(truncate(tally) - extend(weight)))));
   endrule

   (* fire_when_enabled *)
   rule reduceCandidate (working(PickReduced));
      UInt#(2) round = truncate(step);  // 0, 1 or 2; the other bits would only slow the choice
      UInt#(28) multiple = round == 0 ? extend(q) << 4 : round == 1 ? extend(q) << 2 : extend(q);
      match {.once, .twice} = divideTwice(truncate(round == 0 ? field : scratch), multiple);
      scratch <= extend(twice);
      if (round == 0) chosen <= field < extend(job.bound);
      if (round == 2 && chosen) produce(truncate(once));
   endrule

   (* fire_when_enabled *)
   rule mapTernary (working(PickTernary));
      produce(onlyIf(field < 2, unit(isOdd(field))));
   endrule

   // Entry k is read in step k, captured in the next and compared in the one after.
   (* fire_when_enabled *)
   rule searchTable (working(PickTable));
      Field number = job.variant ? field >> 1 : field & belowTop;
      Int#(9) magnitude = unpack(pack(truncate(tally)));
      scratch <= unpack(msb(byteRead) == 1 ? dataOut[63:32] : dataOut[31:0]);
      if (step == lastStep) begin
         tally <= 0;
         produce(signedSmall((job.variant ? isOdd(field) : topBit) ? -magnitude : magnitude));
      end
      else if (step >= 2 && scratch < number) tally <= tally + 1;
   endrule

   (* fire_when_enabled *)
   rule fillIfZero (working(PickSparse));
      if (step == 1) scratch <= extend(found);
      if (step == 2 && scratch == 0)
         emitAt(named, unit(job.variant ? produced >= job.extra : topBit));
      if (step == 3 && scratch == 0) counted.send;
   endrule

   (* fire_when_enabled *)
   rule swapIn (working(PickShuffle));
      UInt#(3) signInByte = truncate(produced);
      if (step == 0) chosen <= field <= extend(inOrder.index & indexMask);
      if (step == 1) tally <= unpack(extend(dataOut[{pack(byteRead), pack(signInByte)}]));
      if (chosen && step == 1) emitAt(inOrder, found);
      else if (chosen && step == 2) emitAt(named, unit(isOdd(tally)));
      if (chosen && step == 3) counted.send;
   endrule

   (* fire_when_enabled *)
   rule scatter (working(PickScatter));
      scratch <= field;
      emitAt(named, job.constant);
      counted.send;
   endrule

   (* fire_when_enabled *)
   rule gather (working(PickGather));
      if (field != 0) tally <= tally + 1;
      counted.send;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule pace;
      Bool arrives = isValid(incoming.wget);
      holding <= active && (arrives || (holding && step != lastStep));
      if (arrives || !active) step <= 0;
      else if (holding) step <= step + 1;
      if (!active) produced <= 0;
      else if (counted) produced <= produced + 1;
      ended <= active && counted && produced + 1 == job.count;
      emitting <= isValid(emit.wget);
      byteRead <= truncate(byteAt(step));
      if (arrives || scrubbing) field <= onlyIf(!scrubbing, validValue(incoming.wget));
      if (isValid(emit.wget) || scrubbing) emitted <= onlyIf(!scrubbing, validValue(emit.wget));
   endrule

   method Action put(Field next) if (!holding || step == lastStep) = incoming.wset(next);
   method finishing = ended;
   method failed = working(PickScatter) && produced != 0 && field <= scratch;
   method gathered = tally;

   method DataRequest dataRequest;
      Bool reads =
         (working(PickTable) && extend(step) < job.extra) || (working(PickShuffle) && step == 0);
      Bool writes = working(PickGather) && field != 0 && extend(tally) < job.extra;
      UInt#(3) inWord = truncate(byteAt(step));
      Vector#(8, UInt#(8)) index = replicate(truncate(produced));
      let access = Access {write: writes, address: truncate(byteAt(step) >> 3), mask: 1 << inWord};
      return requestIf(reads || writes, access, pack(index));
   endmethod

   method WordRequest polyRequest;
      Bool reads = step == 0 && (working(PickSparse) || working(PickShuffle));
      let write = writeCoefficient(active && emitting, emitted.at, emitted.value);
      return Request {access: reads ? readWord(True, wordOf(named)).access : write.access,
                      data: write.data};
   endmethod
endmodule

endpackage
