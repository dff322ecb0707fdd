/** What an agent might ask of each tree. The strings run from ones that stand everywhere to ones that stand nowhere. */
const lines = (text: string): string[] => text.split('\n');

export const GO = {
  ranked: lines(`how does the HTTP server shut down gracefully
ParseDuration
decode a JSON stream token by token
garbage collector pacer
how are goroutines scheduled onto threads
TLS handshake certificate verification
sync.WaitGroup
read a file line by line
where is escape analysis implemented
context cancellation propagation
regexp compile syntax tree
what happens when a map grows
gzip writer flush
NewRequestWithContext
database connection pool limits
how do I format a time with a layout
DNS resolver retry timeout
sort a slice with a custom comparison
template function map
ReadFull
big integer multiplication karatsuba
how does the linker remove dead code
stack growth and copying
URL query escaping
module version selection
signal handling on windows
utf8 decode rune
mutex starvation mode
how can I run subtests in parallel
ErrUnexpectedEOF
multipart form parsing memory limit`),
  exact: lines(`ErrUnexpectedEOF
use of closed network connection
func (srv *Server) Shutdown
context deadline exceeded
sync.Mutex
runtime.KeepAlive(
concurrent map writes
GOMAXPROCS
http.StatusTeapot
x509: certificate signed by unknown authority
if err != nil {
TODO(rsc)
io.ReadAll
no such host
ParseDuration
//go:linkname
index out of range
errors.Is(
all goroutines are asleep
0x7fffffff
世界
MaxIdleConnsPerHost
:=
invalid memory address
this string stands nowhere
atomic.CompareAndSwapInt32
bufio.NewScanner
tls: bad certificate
SIGPIPE
reflect.DeepEqual
zip: not a valid zip file`),
  regex: lines(`(?i)deadline.?exceeded
func Test\\w+Timeout\\(
ErrShort(Write|Buffer)
\\b[A-Z]{12}\\d{4}\\b
^package (zip|tar)$`),
};

export const LINUX = {
  ranked: lines(`how does the scheduler pick the next task
kmalloc
TCP congestion window reduction
ext4 journal commit
page cache readahead
what happens when a process forks
copy_from_user
interrupt handler shared between devices
out of memory killer picks a victim
where are signals delivered to a thread
rcu grace period`),
  exact: lines(`Out of memory: Killed process
kmalloc_array(
spin_lock_irqsave
BUG: soft lockup
struct task_struct {
EXPORT_SYMBOL_GPL(kthread_park)
tcp_v4_connect
CONFIG_PREEMPT_RT
Unable to mount root fs
copy_from_user
-EPROBE_DEFER
ext4_journal_start
list_for_each_entry_rcu
segfault at
MODULE_LICENSE("Dual BSD/GPL")
nf_conntrack: table full
dma_alloc_coherent
0xdeadbeef
カーネル
rcu_read_lock_bh
->
blocked for more than
this string stands nowhere
io_uring_enter
PAGE_SIZE - 1
vfs_read
Link is Down
SYSCALL_DEFINE3(
try_to_wake_up
Kernel panic - not syncing
sched_setaffinity`),
};
