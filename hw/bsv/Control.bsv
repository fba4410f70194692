// In-order execution, one word a cycle, under the one rule for hazards: a unit's instruction waits
// until its unit and its banks are free, and holds them until it ends.
//
// Such an instruction spends its first cycle here being screened. Every trap is found before
// anything changes, so the program counter is exact and the units never see a bad job.
package Control;

import ArithmeticPlan :: *;
import Basics :: *;
import InstructionFetch :: *;
import Isa :: *;
import Ram :: *;
import Scalars :: *;
import Screening :: *;
import StreamPlan :: *;
`ifdef MASKED
import MaskedIsa :: *;
import MaskedIssue :: *;
`endif

// What the host's side does to the program in a cycle.
typedef struct {
   Bool running;
   Bool starting;
   Bool resuming;
   Bool scrubbing;
   UInt#(4) inspected;  // the scalar register to show while stopped
} Steering deriving (Bits);

typedef enum {Below, Equal, Above} Flag deriving (Bits, Eq);
typedef enum {Continues, Ends, Pauses, Traps} Outcome deriving (Bits, Eq);

typedef struct {
   UInt#(12) number;
   Space space;
   ByteAddress address;
   Count count;
   Coefficient argument;
} HostCall deriving (Bits);

// What the host's side may see of the program.
typedef struct {
   ProgramAddress pc;
   Trap cause;
   UInt#(8) exitStatus;
   HostCall call;
   Coefficient scalar;
   Flag flag;
   Bool failed;
   Coefficient arithmeticResult;
   Coefficient streamResult;
} ProgramView deriving (Bits);

(* always_ready, always_enabled *)
interface Control;
   method Action steer(Steering steering);
   method Action observe(UnitReport arithmetic, UnitReport stream, Bit#(32) programOut);
   method ProgramRequest programRequest;
   method Maybe#(ArithmeticJob) arithmeticJob;
   method Maybe#(StreamJob) streamJob;
   method Outcome outcome;
   method Bool executes;
   method ProgramView view;
`ifdef MASKED
   interface MaskedIssue masking;
`endif
endinterface

typedef enum {SpongeClosed, SpongeFresh, SpongeFed, SpongeSqueezed} SpongeUse deriving (Bits, Eq);

typedef struct {
   Bool keccak;
   Bool ntt;
   Bool sampler;
} Gated deriving (Bits);

typedef struct {
   Trap cause;
   BankSet banks;
   ByteCount size;
} Screened deriving (Bits);

(* synthesize *)
module mkControl(Control);
   Wire#(Steering) steering <- mkBypassWire;
   Wire#(UnitReport) arithmetic <- mkBypassWire;
   Wire#(UnitReport) stream <- mkBypassWire;
   Wire#(Bit#(32)) programOut <- mkBypassWire;

   InstructionFetch fetch <- mkInstructionFetch(steering.running, steering.scrubbing, programOut);
   Scalars scalars <- mkScalars;
   ReturnStack stack <- mkReturnStack;
   Reg#(Prefixes) prefixes <- mkFlopU;
   Reg#(Bool) prefixOverflowed <- mkFlopU;
   Reg#(Flag) flag <- mkFlopU;
   Reg#(Bool) failed <- mkFlopU;
   Reg#(Coefficient) arithmeticResult <- mkFlopU;
   Reg#(Coefficient) streamResult <- mkFlopU;
   Reg#(Gated) gated <- mkFlopU;
   Reg#(Bool) hasRing <- mkFlopU;
   Reg#(Ring) ring <- mkFlopU;
   Reg#(SpongeUse) sponge <- mkFlopU;
   Reg#(Bool) isScreened <- mkFlopU;
   Reg#(Screened) screened <- mkFlopU;
   Reg#(BankSet) arithmeticBanks <- mkFlopU;
   Reg#(BankSet) streamBanks <- mkFlopU;

`ifdef MASKED
   let word = plainWord(fetch.word);
`else
   let word = fetch.word;
`endif
   let op = opcodeOf(word);
   let given = operandsOf(word, prefixes);
   Bool isPrefix = msb(word) == 1;
   Bool clears = steering.starting || steering.scrubbing;
   Bool present = steering.running && fetch.valid;
   Bool unitsIdle = !arithmetic.busy && !stream.busy;
   Coefficient register = scalars.read(isPrefix ? unpack(word[25:22]) : unpack(pack(given.ofRs)));

   Bool illegal = !(isPrefix ? isLegalPrefix(word) : isLegalInstruction(word));
   Bool breaksStack = (op == OpCall && stack.full) || (op == OpReturn && stack.empty);
   Bool forUnit = isArithmetic(op) || isStream(op);
   Bool waits = case (op)
      OpEnd, OpHostCall, OpCollectChecks, OpClockConfig: !unitsIdle;
      OpReadResult: ((given.ofFrom == OriginArithmetic && arithmetic.busy)
                     || (given.ofFrom == OriginStream && stream.busy));
      default: False;
   endcase;

   BankSet held = onlyIf(arithmetic.busy, arithmeticBanks) | onlyIf(stream.busy, streamBanks);
   Bool sound = present && isScreened && screened.cause == TrapNone && !isPrefix
                && (screened.banks & held) == 0;
   Bool issuesArithmetic = sound && isArithmetic(op) && !arithmetic.busy;
   Bool issuesStream = sound && isStream(op) && !stream.busy;
   Bool issues = issuesArithmetic || issuesStream;
   Bool loadsPrefix = present && isPrefix && !illegal;
   Bool controls =
      present && !isPrefix && !forUnit && !illegal && !prefixOverflowed && !breaksStack && !waits;
   function Bool runs(Opcode which) = controls && op == which;

   // `end` and a host call stay in the instruction register, where the host reads their operands.
   Bool completes = issues || steering.resuming || (controls && op != OpEnd && op != OpHostCall);
`ifdef MASKED
   MaskedScreen masked <- mkMaskedScreen(fetch.word, ring.q, issues, clears);
`endif

   (* fire_when_enabled, no_implicit_conditions *)
   rule screen;
      let size = sizeOfFields(op, given, ring);
      Bool misusesSponge = (spongeAbsorbs(op) && sponge == SpongeSqueezed)
                           || ((spongeAbsorbs(op) || spongeSqueezes(op)) && sponge == SpongeClosed);
      Trap cause =
         illegal ? TrapIllegal
         : isPrefix ? TrapNone
         : (needsKeccak(op) && gated.keccak) || (needsNtt(op) && gated.ntt)
           || (needsSampler(op) && gated.sampler) ? TrapGated
         : needsRing(op) && !hasRing ? TrapRing
         : prefixOverflowed || hasBadOperand(op, given, ring) ? TrapOperand
         : hasBadSlot(op, given, ring) ? TrapSlot
         : isArithmetic(op) && hasBankClash(op, given, ring) ? TrapBank
         : hasBadAddress(op, given, size) ? TrapAddress
         : misusesSponge ? TrapSponge
         : breaksStack ? TrapStack : TrapNone;
`ifdef MASKED
      if (cause == TrapNone && !isPrefix) cause = masked.cause(rejects(op, given));
`endif
      isScreened <= present && !completes && !loadsPrefix;
      if (steering.scrubbing || (present && !isScreened))
         screened <= Screened {cause: cause, banks: banksOf(op, given, ring), size: size};
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule moveOn;
      if (completes || loadsPrefix) fetch.retire;
      if (steering.starting) fetch.jump(0);
      else if (runs(OpReturn)) fetch.jump(stack.top);
      else if (runs(OpCall) || (runs(OpBranch) && pack(given.ofCond)[pack(flag)] == 1))
         fetch.jump(given.ofTarget);
      if (clears) stack.clear;
      if (runs(OpCall)) stack.push(fetch.pc + 1);
      if (runs(OpReturn)) stack.pop;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule trackPrefixes;
      UInt#(4) number = unpack(word[30:27]);
      Coefficient indirect = register + unpack(signExtend(word[21:0]));
      UInt#(26) value = word[26] == 1 ? extend(indirect) : unpack(word[25:0]);
      if (steering.scrubbing) prefixes <= zero;
      else if (clears || completes) prefixes <= clearPrefixes(prefixes);
      else if (loadsPrefix) prefixes <= loadPrefix(prefixes, number, value);
      prefixOverflowed <= !clears && !completes
                          && (prefixOverflowed || (loadsPrefix && !fitsPrefix(number, value)));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule computeScalars;
      Coefficient result = case (given.ofFrom)
         OriginArithmetic: arithmeticResult;
         OriginStream: streamResult;
         default: unpack(extend(pack(flag)));
      endcase;
      if (runs(OpAlu) || runs(OpReadResult))
         scalars.write(given.ofRd,
                       op == OpAlu ? alu(given.ofAluChoice, register, given.ofValue) : result);
      if (clears) scalars.clear;

      if (clears) flag <= Equal;
      else if (runs(OpSetFlag))
         flag <= register < given.ofValue ? Below : register == given.ofValue ? Equal : Above;
      else if (runs(OpCollectChecks)) flag <= failed ? Equal : Above;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule hearUnits;
      failed <= !clears && !runs(OpCollectChecks) && (failed || arithmetic.failed || stream.failed);
      if (clears || isValid(arithmetic.result))
         arithmeticResult <= onlyIf(!clears, validValue(arithmetic.result));
      if (clears || isValid(stream.result))
         streamResult <= onlyIf(!clears, validValue(stream.result));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule trackUnits;
      if (!arithmetic.busy) arithmeticBanks <= screened.banks;
      if (!stream.busy) streamBanks <= screened.banks;

      Bool setsRing = issuesArithmetic && op == OpSetRing;
      hasRing <= !clears && (hasRing || setsRing);
      if (clears) ring <= Ring {lgN: 6, q: 0};
      else if (setsRing) ring <= Ring {lgN: given.ofLgN, q: given.ofModulus};

      if (clears) gated <= zero;
      else if (runs(OpClockConfig))
         gated <= Gated {
            keccak: given.ofKeccakGate == GateGate,
            ntt: given.ofNttGate == GateGate,
            sampler: given.ofSamplerGate == GateGate
         };

      if (clears) sponge <= SpongeClosed;
`ifdef MASKED
      else if (masked.issue.opensSponge) sponge <= SpongeFed;  // so that sponge_select leaves it
`endif
      else if (issuesStream && op == OpSpongeInit) sponge <= SpongeFresh;
      else if (issuesStream && spongeAbsorbs(op)) sponge <= SpongeFed;
      else if (issuesStream && spongeSqueezes(op))
         sponge <= rejects(op, given) ? SpongeClosed : SpongeSqueezed;
   endrule

   method steer = steering._write;

   method Action observe(UnitReport arithmeticReport, UnitReport streamReport,
                         Bit#(32) programWord);
      arithmetic <= arithmeticReport;
      stream <= streamReport;
      programOut <= programWord;
   endmethod

   method programRequest = fetch.request;
   method arithmeticJob = validIf(issuesArithmetic, planArithmetic(op, given, ring));
   method streamJob =
      validIf(issuesStream,
              planStream(op, given, ring, screened.size, sponge == SpongeFresh, flag == Equal));

   method outcome = runs(OpEnd) ? Ends
                    : runs(OpHostCall) ? Pauses
                    : present && isScreened && screened.cause != TrapNone && unitsIdle ? Traps
                    : Continues;
   method executes = issues || controls || loadsPrefix;

   method view = ProgramView {
      pc: fetch.pc,
      cause: screened.cause,
      exitStatus: given.ofStatus,
      call: HostCall {
         number: given.ofNumber,
         space: given.ofInSpace,
         address: given.ofWindow,
         count: given.ofWindowSize,
         argument: given.ofArgument
      },
      // A read port of its own keeps the run state off the path through a prefix's adder.
      scalar: scalars.read(steering.inspected),
      flag: flag,
      failed: failed,
      arithmeticResult: arithmeticResult,
      streamResult: streamResult
   };
`ifdef MASKED
   interface masking = masked.issue;
`endif
endmodule

endpackage
