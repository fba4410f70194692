// The host's side of the core, whatever the bus: registers, and guarded access to the memories.
//
// A request is registered, then carried out in the next cycle. A write is answered in that cycle,
// and a read two cycles later, once the SRAM's output has been registered.
package HostPort;

export HostPort(..), mkHostPort;

import Assert :: *;
import Vector :: *;

import Basics :: *;
import Bus :: *;
import ByteSpan :: *;
import Checksum :: *;
import Guard :: *;
import Isa :: *;
import Lock :: *;
import MaskRegisters :: *;
import Memories :: *;
import PolyMemory :: *;
import Ram :: *;
import RegisterMap :: *;
import Scrub :: *;
import Service :: *;
import Steering :: *;
import Supervisor :: *;
import Unit :: *;
import Wiper :: *;

interface HostPort;
   interface Bus bus;
   interface Served served;
   interface Steerer steerer;
   interface Client#(ProgramRequest, Bit#(32)) code;
   interface Client#(TwiddleRequest, Word) twiddles;
   interface Client#(DataRequest, Bit#(64)) data;
   interface Client#(HostWordRequest, PolyOutputs) polys;
   interface WhenMasked#(MaskSource) masks;
   (* always_enabled *) method Action noteWritten(Maybe#(DataAddress) byProgram);
   (* always_ready *) method UInt#(32) cycles;
endinterface

typedef enum {Free, Accessing, Capturing, Answering} Stage deriving (Bits, Eq, FShow);

(* synthesize *)
module mkHostPort(HostPort);
   Reg#(Stage) stage <- mkFlop(Free);
   Reg#(BusRequest) current <- mkFlopU;
   Reg#(Bit#(4)) bytesRead <- mkFlopU;
   Reg#(Bit#(32)) readData <- mkFlopU;
   Reg#(Bool) denied <- mkFlop(False);
   Reg#(Bool) interruptEnabled <- mkFlop(False);
   Reg#(Maybe#(DataWords)) resultEnd <- mkFlop(zero);
   Wire#(ProgramView) view <- mkBypassWire;
   Wire#(Progress) server <- mkBypassWire;
   Wire#(Bit#(32)) serversRegister <- mkBypassWire;
   Wire#(DataRequest) serversRequest <- mkBypassWire;
   Wire#(Bit#(32)) codeOut <- mkBypassWire;
   Wire#(Word) twiddlesOut <- mkBypassWire;
   Wire#(Bit#(64)) dataOut <- mkBypassWire;
   Wire#(PolyOutputs) polysOut <- mkBypassWire;
   Wire#(Bool) mayWipeMeanwhile <- mkBypassWire;
   Wire#(Bool) pausing <- mkBypassWire;
   RWire#(BusRequest) requested <- mkRWire;

   Wiper wiper <- mkWiper(resultEnd, mayWipeMeanwhile);
   Lock lock <- mkLock(wiper.wipesEverything && wiper.finishing);
   Supervisor supervisor <- mkSupervisor(view, server, wiper, server.alarm || lock.wasReset);
   Reg#(Window) window <- mkScrubbedStage(wiper.active, pausing);

   let address = current.address;
   UInt#(13) wordNumber = truncate(address >> 2);
   UInt#(6) register = truncate(wordNumber);
   CoefficientAddress coefficient = unpack(pack(wordNumber));
   Entry entry = unpack(truncate(current.data));

   Bool atRest = supervisor.stopped && !supervisor.wiping;
   Bool isOpen = atRest && !lock.locked;
   Bool isHostsCall = supervisor.paused && !supervisor.isServersCall;
   Bit#(4) allowed = allowedBytes(Situation {
      isOpen: isOpen,
      locked: lock.locked,
      mayEnter: supervisor.stopped && lock.admits(entry.address),
      rangeIsFixed: server.rangeIsFixed,
      window: validIf(isHostsCall, window),
      resident: supervisor.resident
   }, current);
   Bool proceeds = stage == Accessing && allowed != 0;
   Bool writesRegister = proceeds && current.write && inRegisters(address);
   function Bool writes(UInt#(6) which) = writesRegister && register == which;

   // The guard has no say in a command, which keeps it off the long path to the units.
   Bool commands = stage == Accessing && current.write && current.mask != 0 && inRegisters(address)
                   && register == regCommand && current.data != 0
                   && current.data <= extend(pack(CommandAcknowledge));
   Command command = unpack(truncate(current.data));
   Bool startIsBarred = command == CommandStart && !isOpen;

   WhenMasked#(MaskRegisters) masking <- replicateM(mkMaskRegisters(
      validIf(writes(regMasking), current.data), validIf(writes(regSeed) && atRest, current.data),
      wiper.active));

   Coefficient twiddle = twiddlesOut[fromMaybe(laneOf(coefficient), wiper.checked)];
   Bool startsReading = supervisor.startsWipe matches tagged Valid .scope ? scope != Used : False;
   Bool changesProgram = proceeds && current.write && (inProgram(address) || inTwiddles(address));
   Checksum checksum <- mkChecksum(startsReading || changesProgram,
                                   validIf(isValid(wiper.checked), tuple2(codeOut, twiddle)));

   function Bit#(32) wide(t value) provisos (Bits#(t, bits), Add#(bits, spare, 32)) =
      extend(pack(value));

   function Bit#(32) registerValue;
      let state = supervisor.state;
      let status = statusWord(pack(state), pack(supervisor.wiping), pack(supervisor.pending),
                              pack(denied), pack(server.moving), pack(lock.locked),
                              onlyIf(state == RunStateTrapped, pack(supervisor.cause)),
                              onlyIf(state == RunStateDone, pack(supervisor.exitStatus)),
                              pack(supervisor.resumptions));
      let call = onlyIf(state == RunStatePaused, view.call);
      Bool hasPc = state == RunStatePaused || state == RunStateDone || state == RunStateTrapped;
      return case (register)
         regIdentity: fromInteger(valueOf(IdentityValue));
         regBuild: buildWord(fromInteger(valueOf(IsaVersion)), fromInteger(lanes),
                             hasMasking ? fromInteger(valueOf(FeatureMasking)) : 0);
         regMasking: (hasMasking ? masking[0].word : 0);
         regStatus: status;
         regInterrupt: interruptWord(pack(interruptEnabled));
         regCycles: pack(supervisor.cycles);
         regWatchdog: pack(supervisor.watchdog);
         regPc: onlyIf(hasPc, wide(view.pc));
         regCall: callWord(pack(call.number), pack(call.space));
         regWindow: windowWord(pack(call.address), pack(call.count));
         regArgument: wide(call.argument);
         regFlags: onlyIf(isOpen, flagsWord(pack(view.flag), pack(view.failed)));
         regResultArithmetic: onlyIf(isOpen, wide(view.arithmeticResult));
         regResultStream: onlyIf(isOpen, wide(view.streamResult));
         regOptions: optionsWord(1, pack(server.present));
         regChecksum: checksum.value;
         regKeys: (wide(wiper.keys) << 3);
         regRangeFirst, regRangeLast: serversRegister;
         default: onlyIf(isOpen && register >> 4 == regScalars >> 4, wide(view.scalar));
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
      else if (wiper.active && stage == Free) current <= zero;
      dynamicAssert(!proceeds || inRegisters(address) || isOpen || isHostsCall,
                    "the host reaches a memory that the core is using");
      bytesRead <= allowed;
      Bool asks = stage == Accessing && (current.mask != 0 || !current.write);
      // A START that comes while a program runs has never counted as denied.
      Bool refuses = commands ? startIsBarred && supervisor.stopped : asks && allowed == 0;
      denied <= refuses || (denied && !commands && !writes(regEntry));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule obey (commands);
      supervisor.command(startIsBarred ? CommandAcknowledge : command);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule writeRegisters;
      if (writes(regEntry)) supervisor.enter(entry);
      if (writes(regWatchdog)) supervisor.setWatchdog(unpack(current.data));
      if (writes(regInterrupt)) interruptEnabled <= current.data[0] == 1;
      if (writes(regLock)) lock.write(current.data);
      if (writes(regKeys)) begin
         DataWords everyWord = fromInteger(div(valueOf(DataBytes), 8));
         wiper.setKeys(current.data[31:14] == 0 ? extend(unpack(current.data[13:3])) : everyWord);
      end
   endrule

   (* fire_when_enabled *)
   rule wipe (supervisor.startsWipe matches tagged Valid .scope);
      wiper.start(scope);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule openWindow;
      window <= windowOf(view.call);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule watchResults;
      Bool delivers =
         supervisor.paused && supervisor.resident && orderOf(view.call).errand == ErrandResult;
      UInt#(16) stop = window.beyond + 7;
      resultEnd <= onlyIf(delivers && !supervisor.resuming, tagged Valid saturated(stop >> 3));
      mayWipeMeanwhile <=
         supervisor.paused && stage != Accessing && !isValid(serversRequest.access);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule capture;
      Bit#(32) value =
         inRegisters(address) ? registerValue
         : inProgram(address) ? codeOut
         : inData(address) ? (isOdd(wordNumber) ? dataOut[63:32] : dataOut[31:0])
         : inTwiddles(address) ? wide(twiddle)
         : wide(outputOf(polysOut, sramOf(wordOf(coefficient)))[laneOf(coefficient)]);
      if (stage == Capturing) readData <= truncate(keepBytes(extend(bytesRead), extend(value)));
      // So that no result lingers here, and one share does not follow the other.
      else if (commands || (hasMasking && writes(regMasking))) readData <= 0;
   endrule

   let written = onlyIf(!wiper.active, current.data);
   Word coefficients = replicate(unpack(truncate(written)));
   Bit#(Lanes) lane = 1 << laneOf(coefficient);

   function Request#(a, p, t) fromBus(Bool region, UInt#(n) at, Bit#(p) mask, t data) = requestIf(
      proceeds && region, Access {write: current.write, address: resize(at), mask: mask}, data);

   DataRequest transfer = supervisor.isServersCall ? serversRequest
      : fromBus(inData(address), wordNumber >> 1, isOdd(wordNumber) ? {allowed, 0} : {0, allowed},
                {written, written});

   // The wiper asks only when nothing else does, and its data is zero.
   function Client#(Request#(a, p, t), r) client(Request#(a, p, t) own, Request#(a, p, t) wiping,
                                                 Wire#(r) out) =
      interface Client;
         method request =
            Request {access: isValid(wiping.access) ? wiping.access : own.access, data: own.data};
         method response = out._write;
      endinterface;

   let wiping = wiper.requests;
   function MaskSource sourceOf(MaskRegisters registers) = registers.source;

   interface Bus bus;
      method Action request(BusRequest next) if (stage == Free) = requested.wset(next);
      method answers = stage == Answering || (stage == Accessing && current.write);
      method data = readData;
      method interrupt = interruptEnabled && supervisor.pending;
   endinterface

   interface Served served;
      method wants = Wants {
         call: validIf(supervisor.isServersCall, view.call),
         resumed: commands && command == CommandResume,
         mayTakeKey: lock.mayTakeKey,
         access: RegisterAccess {register: register, written: validIf(writesRegister, current.data)}
      };
      method hear = server._write;
      method showRegister = serversRegister._write;
      interface data = portOf(asReg(serversRequest), dataOut);
   endinterface

   interface Steerer steerer;
      method steering = Steering {
         starting: supervisor.starting,
         entry: supervisor.startsAt,
         resuming: supervisor.resuming,
         override: Override {
            running: supervisor.running, halting: supervisor.halting, scrubbing: wiper.active},
         seeded: hasMasking && masking[0].seeded,
         inspected: unpack(truncate(pack(register)))
      };
      method observe = view._write;
      method Action conclude(Outcome outcome);
         supervisor.conclude(outcome);
         pausing <= outcome == Pauses;
      endmethod
   endinterface

   interface code =
      client(fromBus(inProgram(address), wordNumber, 1, written), wiping.code, asReg(codeOut));
   interface twiddles =
      client(fromBus(inTwiddles(address), wordNumber >> lgLanes, lane, coefficients),
             wiping.twiddles, asReg(twiddlesOut));
   interface data = client(
      Request {access: transfer.access, data: onlyIf(isValid(transfer.access), transfer.data)},
      wiping.data, asReg(dataOut));
   interface polys =
      client(fromBus(inPoly(address), numberOf(wordOf(coefficient)), lane, coefficients),
             wiping.polys, asReg(polysOut));
   interface masks = map(sourceOf, masking);

   method Action noteWritten(Maybe#(DataAddress) byProgram) =
      wiper.noteWritten(supervisor.running ? byProgram : writtenBy(transfer));

   method cycles = supervisor.cycles;
endmodule

endpackage
