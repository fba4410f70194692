// Walks the converter over slots, in place of the arithmetic units. It reads a word in the first of
// every LANES cycles and writes one in the second, so source and destination may share a bank.
package ConversionUnit;

import BuildVector :: *;
import Vector :: *;

import ArithmeticPlan :: *;
import Basics :: *;
import ClockGate :: *;
import Converter :: *;
import Isa :: *;
import MaskedIssue :: *;
import PolyMemory :: *;
import Trivium :: *;

(* always_ready *)
interface ConversionUnit;
   // `pass` is the plan of the plain instruction: a copy of b, or logic on a and b.
   method Action start(Conversion conversion, ArithmeticJob pass, Vector#(2, TriviumState) keys);
   method Action stop;
   method Action scrub;
   method Bool busy;
   method Vector#(2, WideRequest) requests;
   (* always_enabled *) method Action memories(Vector#(2, PolyOutputs) polys);
endinterface

typedef struct {
   Conversion conversion;
   Coefficient constant;
   WordAddress a;
   WordAddress b;
   WordAddress dst;
   WordOffset lastWord;
} ConversionJob deriving (Bits);

(* synthesize *)
module mkConversionUnit(ConversionUnit);
   Converter converter <- mkConverter;
   Reg#(Bool) active <- mkFlop(False);
   Reg#(ConversionJob) job <- mkFlopU;
   Reg#(UInt#(12)) step <- mkFlopU;
   ClockGate gate <- mkClockGate;
   Vector#(2, Reg#(Word)) gathered <- replicateM(mkGatedFlop(gate));
   RWire#(Tuple2#(ConversionJob, Vector#(2, TriviumState))) started <- mkRWire;
   PulseWire stopped <- mkPulseWire;
   PulseWire scrubbing <- mkPulseWire;

   // Where the stage that runs `delay` steps behind the reads stands. Before it starts, the
   // position wraps round to beyond any job's end.
   function UInt#(12) position(Integer delay) = step - fromInteger(delay);
   function WordOffset wordAt(Integer delay) = resize(position(delay) >> lgLanes);
   function LaneIndex laneAt(Integer delay) = resize(position(delay));
   function Bool works(Integer delay) =
      active && position(delay) >> lgLanes <= resize(job.lastWord);
   function Maybe#(Place) access(WordAddress start, Integer delay) =
      placeOf(validIf(works(delay) && laneAt(delay) == 0, wordAfter(start, wordAt(delay))));

   Integer writeDelay = 1 + valueOf(ConverterDepth) + lanes;
   Bool finishing = isValid(access(job.dst, writeDelay)) && wordAt(writeDelay) == job.lastWord;

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeJob;
      active <= !stopped && (isValid(started.wget) || (active && !finishing));
      if (isValid(started.wget) || scrubbing) begin
         match {.next, .keys} = onlyIf(!scrubbing, validValue(started.wget));
         job <= next;
         step <= 0;
         converter.key(keys);
      end
      else if (active) step <= step + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule convert;
      converter.run(active || scrubbing, job.conversion, job.constant);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule gather;
      writeVReg(gathered, zipWith(shiftInAtN, readVReg(gathered), converter.result));
      if (active || scrubbing) gate.tick;
   endrule

   method Action start(Conversion conversion, ArithmeticJob pass, Vector#(2, TriviumState) keys);
      Bool twoSources = pass.inputs[0].feed == FeedSlot;
      started.wset(tuple2(ConversionJob {
         conversion: conversion,
         constant: pass.constant,
         a: twoSources ? pass.inputs[0].start : pass.inputs[1].start,
         b: pass.inputs[1].start,
         dst: validValue(pass.dst),
         lastWord: resize(pass.lastStep)
      }, keys));
   endmethod

   method stop = stopped.send;
   method scrub = scrubbing.send;
   method busy = active;

   method Vector#(2, WideRequest) requests;
      function WideRequest request(Word data) = WideRequest {
         reads: vec(access(job.a, 0), onlyIf(job.b != job.a, access(job.b, 0)), zero),
         writes: vec(access(job.dst, writeDelay), zero),
         mask: '1,
         dataForSide: replicate(data)
      };
      return map(request, readVReg(gathered));
   endmethod

   method Action memories(Vector#(2, PolyOutputs) polys);
      function Coefficient read(WordAddress start, PolyOutputs outputs) =
         outputOf(outputs, sramOf(wordAfter(start, wordAt(1))))[laneAt(1)];
      converter.put(works(1), map(read(job.a), polys), map(read(job.b), polys));
   endmethod
endmodule

endpackage
