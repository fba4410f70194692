// The stream unit: hashing, sampling, packing and byte operations, all as one pipeline.
//
//    value, data memory, sponge or slot --> gearbox --> bytes, slot, picker or one register
//
// isa/_gearbox.py predicts these handshakes to the cycle; change the two together.
package StreamUnit;

export StreamUnit(..), mkStreamUnit;

import Basics :: *;
import BitGearbox :: *;
import ByteSink :: *;
import ByteSpan :: *;
import Facts :: *;
import Fields :: *;
import KeccakShare :: *;
import Memories :: *;
import Picker :: *;
import PolyMemory :: *;
import Ram :: *;
import Scrub :: *;
import SlotSink :: *;
import Sponge :: *;
import StreamJob :: *;
import StreamSource :: *;
import Unit :: *;

interface StreamUnit;
   interface Unit#(StreamJob) unit;
   interface Client#(DataRequest, Bit#(64)) data;
   interface Client#(WordRequest, PolyOutputs) polys;
   interface WhenMasked#(SpongeLink) link;
endinterface

function BitCount takeOf(StreamJob job) =
   isByteSink(job.sink) ? 64 : job.sink == ToResult ? 24 : job.groupBits;

(* synthesize *)
module mkStreamUnit(StreamUnit);
   UnitShell#(StreamJob) shell <- mkUnitShell;
   Bool scrubbing = shell.scrubbing;

   Reg#(StreamJob) job <- mkScrubbed(scrubbing);
   Reg#(Bool) isFirstCycle <- mkFlop(False);
   Reg#(Bool) skipping <- mkScrubbed(scrubbing);
   Reg#(BitCount) need <- mkScrubbed(scrubbing);  // a register, since every handshake waits for it
   Reg#(UInt#(8)) stepsLeft <- mkScrubbed(scrubbing);  // of a chain
   Reg#(Bool) chaining <- mkFlopU;
   Wire#(PolyOutputs) polysOut <- mkBypassWire;
   Wire#(Bit#(64)) dataOut <- mkBypassWire;
   PulseWire took <- mkPulseWire;
   PulseWire tookOne <- mkPulseWire;

   Bool active = shell.busy && !job.empty;
   function Bool feeds(Sink sink) = active && job.sink == sink;

   Sponge sponge <- mkSponge;
   Picker picker <- mkPicker(job, feeds(ToPicker), scrubbing, dataOut, polysOut);
   Gearbox gearbox <- mkGearbox(need, picker.takesOneBit, scrubbing);
   ByteSink bytes <- mkByteSink(job, scrubbing, gearbox.first, sponge, dataOut);
   SlotSink slot <- mkSlotSink(job, feeds(ToSlot), scrubbing, gearbox.first);
   StreamSource source <- mkStreamSource(job, active, scrubbing, isValid(bytes.request.access),
                                         gearbox, sponge, dataOut, polysOut);

   Coefficient lowBits = unpack(truncate(gearbox.first));

   // The last take may be short.
   rule feedSink (active && (gearbox.holdsEnough || source.drained));
      if (!skipping)
         case (job.sink)
            ToSlot: slot.take;
            ToPicker:
               picker.put(fieldAt(job, gearbox.first, 0) & lowOnes(job.kept), isOdd(lowBits));
            ToResult, ToCoefficient: tookOne.send;
            default: bytes.take;
         endcase
      gearbox.deq;
      took.send;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule driveSponge;
      if (job.opens matches tagged Valid .opening &&& isFirstCycle)
         sponge.init(opening.hash, opening.pad, opening.blocks);
      if (shell.running) sponge.run(shell.busy && job.squeezes);
      if (scrubbing) sponge.scrub;
      isFirstCycle <= isValid(shell.starting) && !shell.halting;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule driveChain (active && chaining);
      sponge.chain(job.chain.headWords, stepsLeft == 1);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule countOff;
      chaining <= active && stepsLeft != 0 && (chaining || bytes.finishing);
      if (shell.starting matches tagged Valid .next) begin
         skipping <= next.skip != 0;
         need <= next.skip != 0 ? extend(next.skip) : takeOf(next);
         stepsLeft <= next.chain.steps;
      end
      else begin
         if (took) begin
            skipping <= False;
            need <= takeOf(job);
         end
         if (sponge.endsStep) stepsLeft <= stepsLeft - 1;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeJob (shell.starting matches tagged Valid .next);
      ByteAddress to = next.sink != ToSponge ? next.address
                       : extend(onlyIf(!isValid(next.opens), sponge.absorbSkew));
      job <= next;
      source.start(next);
      bytes.start(to, next.size + extend(next.suffix));
      gearbox.restart(onlyIf(isByteSink(next.sink), truncate(to)));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule report;
      Bool finishing = job.empty || case (job.sink)
         ToSlot: slot.finishing;
         ToPicker: picker.finishing;
         ToResult, ToCoefficient: tookOne;
         default: (stepsLeft == 0 ? bytes.finishing : stepsLeft == 1 && sponge.endsStep);
      endcase;
      Bool failed =
         (feeds(ToComparison) && bytes.failed) || (feeds(ToSlot) && slot.failed) || picker.failed;
      Coefficient result = case (job.sink)
         ToSlot: extend(slot.written);
         ToPicker: extend(picker.tallied);
         default: truncate(inByteOrder(job, lowBits));
      endcase;
      shell.tell(finishing, failed, validIf(job.setsResult, onlyIf(!job.empty, result)));
   endrule

   interface unit = shell.unit;

   interface Client data;
      method DataRequest request;
         let sink = job.sink == ToPicker ? picker.dataRequest : bytes.request;
         return Request {access: eitherRequest(sink, source.dataRequest).access, data: sink.data};
      endmethod
      method response = dataOut._write;
   endinterface

   interface Client polys;
      method WordRequest request;
         let sink = case (job.sink)
            ToSlot: slot.request;
            ToPicker: picker.polyRequest;
            default: writeCoefficient(tookOne && job.sink == ToCoefficient, job.start, lowBits);
         endcase;
         return Request {access: job.source == FromSlot ? source.polyRequest.access : sink.access,
                         data: sink.data};
      endmethod
      method response = polysOut._write;
   endinterface

   interface link = sponge.link;
endmodule

endpackage
