// The host's side of the core, whatever the bus: registers, and guarded access to the memories.
//
// A request is registered, then carried out in the next cycle. A write is answered in that cycle,
// and a read two cycles later, once the SRAM's output has been registered.
package HostPort;

import Vector :: *;

import Basics :: *;
import ByteSpan :: *;
import Control :: *;
import Isa :: *;
import PolyMemory :: *;
import Ram :: *;
import RegisterMap :: *;
import Supervisor :: *;
import Zeroizer :: *;
`ifdef MASKED
import MaskRegisters :: *;
`endif

typedef struct {
   Bool write;
   BusAddress address;
   Bit#(32) data;
   Bit#(4) mask;
} BusRequest deriving (Bits);

interface Bus;
   method Action request(BusRequest next);
   // High for one cycle for each request. `data` then holds until the next read is answered.
   (* always_ready *) method Bool answers;
   (* always_ready *) method Bit#(32) data;
   (* always_ready *) method Bool interrupt;
endinterface

typedef struct {
   Bit#(32) code;
   Bit#(64) data;
   Word twiddles;
   PolyOutputs polys;
} MemoryOutputs deriving (Bits);

interface HostPort;
   interface Bus bus;
   (* always_enabled *) method Action observe(ProgramView view, MemoryOutputs outputs);
   (* always_enabled *) method Action conclude(Outcome outcome);
   (* always_ready *) method Steering steering;
   (* always_ready *) method Bool halting;
   (* always_ready *) method MemoryRequests requests;
   (* always_ready *) method UInt#(32) cycles;
`ifdef MASKED
   interface MaskSource masks;
`endif
endinterface

typedef enum {Free, Accessing, Capturing, Answering} Stage deriving (Bits, Eq);

(* synthesize *)
module mkHostPort(HostPort);
   Supervisor supervisor <- mkSupervisor;
   Bool zeroizing = supervisor.state == RunStateZeroizing;
   Zeroizer zeroizer <- mkZeroizer(zeroizing);
   Reg#(Stage) stage <- mkFlop(Free);
   Reg#(BusRequest) current <- mkFlopU;
   Reg#(Bit#(4)) bytesRead <- mkFlopU;
   Reg#(Bit#(32)) readData <- mkFlopU;
   Reg#(Bool) denied <- mkFlop(False);
   Reg#(Bool) interruptEnabled <- mkFlop(False);
   Wire#(ProgramView) view <- mkBypassWire;
   Wire#(MemoryOutputs) outputs <- mkBypassWire;
   RWire#(BusRequest) requested <- mkRWire;

   let address = current.address;
   let state = supervisor.state;
   Bool stopped = isStopped(state);
   Bool paused = state == RunStatePaused;
   UInt#(13) wordNumber = truncate(address >> 2);
   UInt#(6) register = truncate(wordNumber);
   CoefficientAddress coefficient = unpack(pack(wordNumber));

   function Bool inWindow(Space space, ByteAddress position);
      UInt#(15) distance = extend(position) - extend(view.call.address);
      return paused && view.call.space == space && msb(distance) == 0 && distance < view.call.count;
   endfunction

   function Bool byteOpen(Integer i) =
      inRegisters(address)
      || (stopped && (inProgram(address) || inData(address) || inTwiddles(address)
                      || inPoly(address)))
      || (inData(address) && inWindow(SpaceData, truncate(address) & ~3 | fromInteger(i)))
      || (inPoly(address) && inWindow(SpacePoly, extend(wordNumber)));

   Bit#(4) asked = current.write ? current.mask : '1;
   Bit#(4) allowed = asked & pack(Vector#(4, Bool)'(genWith(byteOpen)));
   Bool proceeds = stage == Accessing && allowed != 0;
   function Bool writes(UInt#(6) which) =
      stage == Accessing && current.write && current.mask != 0 && inRegisters(address)
      && register == which;
   Bool commands =
      writes(regCommand) && current.data != 0 && current.data <= extend(pack(CommandAcknowledge));
   Command command = unpack(truncate(current.data));
`ifdef MASKED
   MaskRegisters masking <- mkMaskRegisters(validIf(writes(regMasking), current.data),
                                            validIf(writes(regSeed) && stopped, current.data),
                                            zeroizing);
`endif

   function Bit#(32) wide(t value) provisos (Bits#(t, bits), Add#(bits, spare, 32)) =
      extend(pack(value));

   function Bit#(32) registerValue;
      let cause = supervisor.forcedCause == TrapNone ? view.cause : supervisor.forcedCause;
      let status = statusWord(pack(state), pack(supervisor.pending), pack(denied),
                              onlyIf(state == RunStateTrapped, pack(cause)),
                              onlyIf(state == RunStateDone, pack(view.exitStatus)),
                              pack(supervisor.resumptions));
      Bool ran = state == RunStateDone || state == RunStateTrapped;
      return case (register)
         regIdentity: fromInteger(valueOf(IdentityValue));
`ifdef MASKED
         regBuild: buildWord(fromInteger(valueOf(IsaVersion)), fromInteger(lanes),
                             fromInteger(valueOf(FeatureMasking)));
         regMasking: masking.word;
`else
         regBuild: buildWord(fromInteger(valueOf(IsaVersion)), fromInteger(lanes), 0);
`endif
         regStatus: status;
         regInterrupt: interruptWord(pack(interruptEnabled));
         regCycles: pack(supervisor.cycles);
         regWatchdog: pack(supervisor.watchdog);
         regPc: onlyIf(paused || ran, wide(view.pc));
         regCall: onlyIf(paused, callWord(pack(view.call.number), pack(view.call.space)));
         regWindow: onlyIf(paused, windowWord(pack(view.call.address), pack(view.call.count)));
         regArgument: onlyIf(paused, wide(view.call.argument));
         regFlags: onlyIf(stopped, flagsWord(pack(view.flag), pack(view.failed)));
         regResultArithmetic: onlyIf(stopped, wide(view.arithmeticResult));
         regResultStream: onlyIf(stopped, wide(view.streamResult));
         default: onlyIf(stopped && register >> 4 == regScalars >> 4, wide(view.scalar));
      endcase;
   endfunction

   (* fire_when_enabled, no_implicit_conditions *)
   rule step;
      stage <= case (stage)
         Free: (isValid(requested.wget) ? Accessing : Free);
         Accessing: (current.write ? Free : Capturing);
         Capturing: Answering;
         Answering: Free;
      endcase;
      if (requested.wget matches tagged Valid .next) current <= next;
      else if (zeroizing && stage == Free) current <= zero;
      bytesRead <= allowed;
      denied <= !commands && (denied || (stage == Accessing && asked != 0 && allowed == 0));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule writeRegisters;
      if (commands) supervisor.command(command);
      if (writes(regWatchdog)) supervisor.setWatchdog(unpack(current.data));
      if (writes(regInterrupt)) interruptEnabled <= current.data[0] == 1;
   endrule

   (* fire_when_enabled *)
   rule zeroize (supervisor.startsZeroizing);
      zeroizer.start(command == CommandZeroize);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule capture;
      Bit#(32) value =
         inRegisters(address) ? registerValue
         : inProgram(address) ? outputs.code
         : inData(address) ? (isOdd(wordNumber) ? outputs.data[63:32] : outputs.data[31:0])
         : inTwiddles(address) ? wide(outputs.twiddles[laneOf(coefficient)])
         : wide(outputOf(outputs.polys, sramOf(wordOf(coefficient)))[laneOf(coefficient)]);
      if (stage == Capturing) readData <= truncate(keepBytes(extend(bytesRead), extend(value)));
      else if (supervisor.startsZeroizing) readData <= 0;
`ifdef MASKED
      else if (writes(regMasking)) readData <= 0;  // so that the other share does not follow it
`endif
   endrule

   interface Bus bus;
      method Action request(BusRequest next) if (stage == Free) = requested.wset(next);
      method answers = stage == Answering || (stage == Accessing && current.write);
      method data = readData;
      method interrupt = interruptEnabled && supervisor.pending;
   endinterface

   method Action observe(ProgramView programView, MemoryOutputs memoryOutputs);
      view <= programView;
      outputs <= memoryOutputs;
   endmethod

   method Action conclude(Outcome outcome) = supervisor.conclude(outcome, zeroizer.finishing);

   method steering = Steering {
      running: state == RunStateRunning,
      starting: supervisor.starting,
      resuming: supervisor.resuming,
      scrubbing: zeroizing,
      inspected: truncate(register)
   };
   method halting = supervisor.halting;
   method cycles = supervisor.cycles;
`ifdef MASKED
   interface masks = masking.source;
`endif

   method MemoryRequests requests;
      function Request#(a, p, t) request(Bool region, UInt#(n) at, Bit#(p) mask, t data) =
         requestIf(proceeds && region,
                   Access {write: current.write, address: resize(at), mask: mask}, data);
      let data = onlyIf(!zeroizing, current.data);
      Word coefficients = replicate(unpack(truncate(data)));
      Bit#(Lanes) lane = 1 << laneOf(coefficient);
      MemoryRequests host = MemoryRequests {
         code: request(inProgram(address), wordNumber, 1, data),
         data: request(inData(address), wordNumber >> 1,
                       isOdd(wordNumber) ? {allowed, 0} : {0, allowed}, {data, data}),
         twiddles: request(inTwiddles(address), wordNumber >> lgLanes, lane, coefficients),
         polys: request(inPoly(address), wordNumber >> lgLanes, lane, coefficients)
      };
      let clearing = zeroizer.requests;
      if (zeroizing) begin
         host.code.access = clearing.code.access;
         host.data.access = clearing.data.access;
         host.twiddles.access = clearing.twiddles.access;
         host.polys.access = clearing.polys.access;
      end
      return host;
   endmethod
endmodule

endpackage
