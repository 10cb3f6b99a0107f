# On a volume with no extended attributes Storage would start, and then answer every upload with 500.
# Only a clear no stops the pod.
case $(setfattr -n user.supabase.check -v yes /var/lib/storage 2>&1) in *[Nn]'ot supported'*)
  echo 'the volume has no extended attributes: use another storage class, or storage.s3'
  exit 1
  ;;
esac
