#!/usr/bin/env bash
# Runs a command against a one-node Slurm of its own, which listens on loopback only.
# Needs root, and Debian's slurm-wlm and munge.
set -euo pipefail

# Slurm binds to the address of the host's name, so give it a namespace in which that is localhost.
if [ "$(hostname)" != localhost ]; then
    exec unshare --uts bash -c 'hostname localhost && exec bash "$@"' - "$0" "$@"
fi
[ $# -gt 0 ] || set -- cargo test --release --package phonoprint --test it -- --ignored slurm::

dir=$(mktemp -d)
trap 'scancel --user=root || true; kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$dir"' EXIT
chmod 755 "$dir"
mkdir "$dir/state" "$dir/spool"
port=$((20000 + $$ % 10000))
export SLURM_CONF=$dir/slurm.conf
cat > "$SLURM_CONF" <<CONF
ClusterName=phonoprint
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/munge
AuthInfo=socket=$dir/munge.socket
SlurmUser=root
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=4
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF

mungekey --create --keyfile="$dir/munge.key"
munged --foreground --key-file="$dir/munge.key" --socket="$dir/munge.socket" \
    --pid-file="$dir/munged.pid" --seed-file="$dir/munged.seed" > "$dir/munged.log" 2>&1 &
for _ in $(seq 50); do [ -S "$dir/munge.socket" ] || sleep 0.2; done
slurmctld -D > "$dir/slurmctld.log" 2>&1 &
slurmd -D > "$dir/slurmd.log" 2>&1 &
for _ in $(seq 30); do
    if [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
tail -n 20 "$dir"/*.log >&2
echo "error: Slurm did not start" >&2
exit 1
