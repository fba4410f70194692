// Serves a resident job's host calls from the system's memory.
//
// The program names a port, and a table gives each port two descriptors: its head, and a cursor in
// which a stream keeps its place between calls. A descriptor is an address, a size and the address
// of the next. The program alone chooses the bytes of data memory, so no descriptor reaches a key.
package Dma;

export Sideload(..), Dma(..), mkDma;

import Basics :: *;
import Burst :: *;
import Isa :: *;
import Mover :: *;
import RegisterMap :: *;
import Service :: *;
import Steering :: *;

// A word passes in each cycle in which both `valid` and `ready` are high.
(* always_ready, always_enabled *)
interface Sideload;
   (* prefix = "" *) method Action put(Bool valid, Bit#(32) data);
   method Bool ready;
endinterface

interface Dma;
   interface CallServer server;
   interface Initiator bus;
   interface Sideload key;
   (* always_enabled *) method Action tamper(Bool high);
endinterface

typedef UInt#(28) DescriptorAddress;  // in units of 16 bytes

typedef enum {
   Waiting,     // for a call
   Reading,     // a descriptor
   Choosing,    // what to do with it
   Limiting,    // the amount to its size
   Copying,     // or passing over that amount
   Measuring,   // writes a stream's length into its window
   Recording,   // writes its cursor
   Starved,     // until the host has rewritten the cursor
   Sideloading,
   Finishing,
   Served,
   Faulted
} Step deriving (Bits, Eq, FShow);

(* synthesize *)
module mkDma(Dma);
   Reg#(Page) firstPage <- mkFlop(maxBound);
   Reg#(Page) lastPage <- mkFlop(0);
   Reg#(Bool) rangeIsFixed <- mkFlop(False);
   Reg#(DescriptorAddress) descriptors <- mkFlopU;
   Reg#(Bool) alarm <- mkFlop(False);

   Reg#(Step) step <- mkFlop(Waiting);
   Reg#(Trap) fault <- mkFlopU;
   Reg#(UInt#(32)) address <- mkFlopU;
   Reg#(UInt#(32)) size <- mkFlopU;
   Reg#(DescriptorAddress) next <- mkFlopU;
   Reg#(Bool) moreWillCome <- mkFlopU;
   Reg#(Coefficient) offset <- mkFlopU;  // bytes of the port still to pass over
   Reg#(Count) moved <- mkFlopU;
   Reg#(Coefficient) amount <- mkFlopU;
   Wire#(Wants) wants <- mkBypassWire;
   Wire#(Maybe#(Bit#(32))) keyWord <- mkBypassWire;

   Mover mover <- mkMover(firstPage, lastPage, !isValid(wants.call));

   let call = validValue(wants.call);
   let order = orderOf(call);
   let errand = order.errand;
   Bool continues = errand == ErrandRefill || errand == ErrandAppend;
   Bool keepsPlace = continues || errand == ErrandRewind;
   Count header = isMeasured(errand) ? fromInteger(headerBytes) : 0;
   Count left = call.count - header - moved;
   Bool startsAtHead = step == Waiting && !continues;
   DescriptorAddress inTable =
      descriptors + extend(unpack({pack(order.port), pack(!startsAtHead)}));

   function UInt#(32) bytesTo(DescriptorAddress descriptor) = extend(descriptor) << 4;

   function Action copy(Route route, UInt#(32) onBus, ByteAddress inMemory, UInt#(n) count) =
      mover.start(Copy {route: route, onBus: onBus, inMemory: inMemory, count: resize(count)});

   function Action goTo(Step following) = step._write(following);

   function Action fail(Trap cause) = action
      fault <= cause;
      goTo(Faulted);
   endaction;

   UInt#(4) descriptorBytes = 12;
   Step afterMeasuring = keepsPlace ? Recording : Finishing;
   Step closing = isMeasured(errand) ? Measuring : afterMeasuring;

   function Action choose = action
      UInt#(11) inPage = fromInteger(valueOf(DmaPageBytes)) - extend(UInt#(10)'(truncate(address)));
      amount <= offset != 0 ? offset : extend(min(left, extend(inPage)));
      if (left == 0) goTo(closing);
      else if (size != 0) goTo(Limiting);
      else if (next != 0) goTo(Reading);
      else if (moreWillCome && keepsPlace) goTo(Starved);
      else if (isMeasured(errand) || (order.mayBeEmpty && moved == 0)) goTo(closing);
      else fail(TrapShort);
   endaction;

   function Action advance = action
      address <= address + extend(amount);
      size <= size - extend(amount);
      if (offset != 0) offset <= offset - amount;
      else begin
         moved <= moved + truncate(amount);
         copy(isDelivery(errand) ? MemoryToBus : BusToMemory, address,
              call.address + truncate(header + moved), amount);
      end
      goTo(Choosing);
   endaction;

   // Each step waits for the copy that the one before it started.
   (* fire_when_enabled, no_implicit_conditions *)
   rule proceed;
      if (mover.arrived matches tagged Valid .word)
         case (mover.wordsPassed)
            0: address <= unpack(word);
            1: size <= unpack(word);
            2: begin
               next <= unpack(word[31:4]);
               moreWillCome <= word[0] == 1;
            end
         endcase
      else if (!isValid(wants.call)) goTo(Waiting);
      else if (mover.isIdle) begin
         if (step != Waiting && step != Reading && step != Sideloading && mover.fault != TrapNone)
            fail(mover.fault);
         else case (step)
            Waiting: begin
               offset <= onlyIf(!keepsPlace && !isMeasured(errand), call.argument);
               moved <= 0;
               next <= inTable;
               if (call.space != SpaceData) fail(TrapReach);
               else goTo(errand == ErrandSideload ? Sideloading : Reading);
            end
            Reading: begin
               copy(BusToInside, bytesTo(next), 0, descriptorBytes);
               goTo(Choosing);
            end
            Choosing: choose;
            Limiting: begin
               if (size < extend(amount)) amount <= truncate(size);
               goTo(Copying);
            end
            Copying: advance;
            Measuring: begin
               copy(InsideToMemory, 0, call.address, UInt#(3)'(4));
               goTo(afterMeasuring);
            end
            Recording: begin
               copy(InsideToBus, bytesTo(inTable), 0, descriptorBytes);
               goTo(Finishing);
            end
            Starved: if (wants.resumed) begin
               next <= inTable;
               goTo(Reading);
            end
            Sideloading:
               if (!wants.mayTakeKey) fail(TrapReach);
               else begin
                  copy(InsideToMemory, 0, call.address, call.count);
                  goTo(Finishing);
               end
            Finishing: goTo(Served);
         endcase
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule offerWord;
      if (errand == ErrandSideload) begin
         if (keyWord matches tagged Valid .word) mover.offer(word);
      end
      else if (mover.wantsWord) mover.offer(extend(pack(moved)));
      else mover.offer(case (mover.wordsPassed)
         0: pack(address);
         1: pack(size);
         default: {pack(next), 3'b0, pack(moreWillCome)};
      endcase);
   endrule

   (* fire_when_enabled *)
   rule writeRegister (wants.access.written matches tagged Valid .word);
      Page page = unpack(truncateLSB(word));
      let register = wants.access.register;
      if (register == regRangeFirst) firstPage <= page;
      if (register == regRangeLast) begin
         lastPage <= page;
         rangeIsFixed <= True;
      end
      if (register == regDescriptors) descriptors <= unpack(truncateLSB(word));
   endrule

   interface CallServer server;
      method serve = wants._write;
      method progress = Progress {
         present: True,
         served: step == Served,
         fault: onlyIf(step == Faulted, fault),
         starved: step == Starved,
         moving: !mover.isIdle,
         rangeIsFixed: rangeIsFixed,
         alarm: alarm
      };
      method registerValue =
         {pack(wants.access.register == regRangeFirst ? firstPage : lastPage), 0};
      interface data = mover.data;
   endinterface

   interface bus = mover.bus;

   interface Sideload key;
      method Action put(Bool valid, Bit#(32) data) = keyWord._write(validIf(valid, data));
      method ready = mover.wantsWord && errand == ErrandSideload;
   endinterface

   method tamper = alarm._write;
endmodule

endpackage
